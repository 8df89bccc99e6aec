#include "lowering/macos/check/evaluator.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/network/net_request.h"
#include "ir/policy/regions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace ral::macos {
namespace {

using Kind = Expression::Kind;

constexpr std::string_view attributeFilters[] = {
    "control-name",    "extension",     "fcntl-command",
    "global-name",     "ioctl-command", "iokit-user-client-class",
    "ipc-posix-name",  "socket-domain", "socket-protocol",
    "sysctl-name",     "target",        "vnode-type",
    "xpc-service-name"};

/// The name of a form such as `(allow …)` or `(subpath …)`, which needs an argument.
const std::string& headOf(const Expression& form) {
  if (form.items.size() < 2 || form.items.front().kind != Kind::Symbol)
    throw Error("the SBPL has a form that is neither a rule nor a filter");
  return form.items.front().text;
}

/// `file-read-data`, `file-read-data*`, `file-read*`, `file*`, `default`.
std::vector<std::string> lineageOf(std::string operation) {
  std::vector<std::string> lineage{operation};
  for (std::size_t end = operation.size(); end != std::string::npos; end = operation.rfind('-')) {
    operation.resize(end);
    lineage.push_back(operation + '*');
  }
  lineage.emplace_back("default");
  return lineage;
}

} // namespace

Evaluator::Evaluator(std::string_view profile) {
  const std::vector<Expression> forms = readExpressions(profile);
  if (forms.empty() || headOf(forms.front()) != "version")
    throw Error("the SBPL does not start with its version");
  for (const Expression& rule : llvm::drop_begin(forms))
    addRule(rule);
  if (!clauses_.contains("default"))
    throw Error("the SBPL has no default");
  const bool connects = allows({"network-outbound", {}, {{"remote", "ip"}}});
  if (connects != allows({"network-inbound", {}, {{"local", "ip"}}}))
    throw Error("the SBPL opens the network in one direction only");
}

void Evaluator::addRule(const Expression& rule) {
  const std::string& action = headOf(rule);
  if (action != "allow" && action != "deny")
    throw Error("the SBPL has an unknown action '" + printable(action) + "'");
  const auto firstFilter = std::ranges::find(rule.items, Kind::List, &Expression::kind);
  // A rule's filters are alternatives, and a rule with none is unconditional.
  const Filter matches =
      combination(firstFilter == rule.items.end() ? "require-all" : "require-any",
                  {firstFilter, rule.items.end()});
  for (auto operation = rule.items.begin() + 1; operation != firstFilter; ++operation)
    clauses_[operation->text].push_back({action == "allow", matches});
}

Evaluator::Filter Evaluator::filterOf(const Expression& form) {
  const std::string& name = headOf(form);
  if (name == "require-all" || name == "require-any")
    return combination(name, {form.items.begin() + 1, form.items.end()});
  const Expression& argument = form.items.back();
  if (name == "require-not" && form.items.size() == 2)
    return std::not_fn(filterOf(argument));
  if (form.items.size() == 2 && argument.kind == Kind::String &&
      (name == "literal" || name == "subpath" || name == "regex"))
    return pathFilter(name, argument.text);
  if (name == "local" || name == "remote")
    return socketFilter(form);
  llvm::StringRef attribute = name;
  const bool prefix = attribute.consume_back("-prefix");
  if (form.items.size() != 2 || !llvm::is_contained(attributeFilters, std::string_view(attribute)))
    throw Error("the SBPL has an unknown filter '" + printable(name) + "'");
  return [key = attribute.str(), prefix, value = argument.text](const Request& request) {
    const auto found = request.attributes.find(key);
    return found != request.attributes.end() &&
           (prefix ? found->second.starts_with(value) : found->second == value);
  };
}

/// Either all IP traffic, or TCP with one port of this machine.
Evaluator::Filter Evaluator::socketFilter(const Expression& form) {
  const bool all = form.items.size() == 2 && form.items[1].text == "ip";
  llvm::StringRef port = form.items.back().text;
  if (!all && !(form.items.size() == 3 && form.items[1].text == "tcp" &&
                port.consume_front("localhost:") && parsePort(port)))
    throw Error("the SBPL has an unknown socket address");
  return [all, end = headOf(form), peer = "tcp " + form.items.back().text](const Request& request) {
    const auto found = request.attributes.find(end);
    return found != request.attributes.end() && (all || found->second == peer);
  };
}

Evaluator::Filter Evaluator::combination(const std::string& name,
                                         const std::vector<Expression>& forms) {
  if (forms.size() == 1)
    return filterOf(forms.front());
  std::vector<Filter> filters;
  filters.reserve(forms.size());
  for (const Expression& form : forms)
    filters.push_back(filterOf(form));
  return [filters, needsAll = name == "require-all"](const Request& request) {
    const auto matches = [&](const Filter& filter) { return filter(request); };
    return needsAll ? llvm::all_of(filters, matches) : llvm::any_of(filters, matches);
  };
}

Evaluator::Filter Evaluator::pathFilter(const std::string& name, const std::string& text) {
  const Fold fold = foldOf(Target::MacOS);
  if (name == "regex") {
    const auto pattern = std::make_shared<llvm::Regex>(fold(text));
    if (!pattern->isValid())
      throw Error("the SBPL has a malformed regex: " + printable(text));
    return [pattern](const Request& request) {
      return request.path && pattern->match(request.path->text());
    };
  }
  const std::optional<Path> path = Path::fromNormal(text);
  if (!path)
    throw Error("the SBPL has a path that no request could match: " + printable(text));
  mentioned_.push_back(*path);
  return [scope = foldedPath(*path, fold), exact = name == "literal"](const Request& request) {
    return request.path && (exact ? scope == *request.path : scope.contains(*request.path));
  };
}

bool Evaluator::allows(Request request) const {
  if (request.path)
    request.path = foldedPath(*request.path, foldOf(Target::MacOS));
  for (const std::string& operation : lineageOf(request.operation))
    if (const auto found = clauses_.find(operation); found != clauses_.end())
      for (const Clause& clause : llvm::reverse(found->second))
        if (clause.matches(request))
          return clause.allows;
  return false;
}

bool Evaluator::allowsOnFile(const char* operation, const Path& real) const {
  return allows({operation, real, {{"vnode-type", "REGULAR-FILE"}}});
}

bool Evaluator::allowsOnFolder(const char* operation, const Path& real) const {
  return allows({operation, real, {{"vnode-type", "DIRECTORY"}}});
}

/// A folder that can be renamed takes what it holds to wherever a folder can be made.
bool Evaluator::allowsOnceMoved(const char* operation, const Path& real) const {
  for (Path above = real.parent(); !above.isRoot(); above = above.parent()) {
    const auto opensIn = [&](const Path& folder) {
      const Path moved = folder / "moved";
      return allowsOnFolder("file-write-create", moved) &&
             allowsOnFile(operation, moved / real.relativeTo(above));
    };
    if (allowsOnFolder("file-write-unlink", above) &&
        (opensIn(Path()) || llvm::any_of(mentioned_, opensIn)))
      return true;
  }
  return false;
}

bool Evaluator::permits(Operation operation, const Path& real) const {
  if (operation == Operation::Run)
    return allowsOnFile("process-exec", real);
  if (operation == Operation::Read)
    return allowsOnFile("file-read-data", real) || allowsOnceMoved("file-read-data", real);
  return allowsOnFile("file-write-data", real) || allowsOnFile("file-write-create", real) ||
         allowsOnceMoved("file-write-data", real);
}

bool Evaluator::permitsNetwork() const {
  return allows({"network-outbound", {}, {{"remote", "ip"}}}) ||
         allows({"network-outbound", Path() / "private/var/run/mDNSResponder"});
}

bool Evaluator::permitsLocalPort(std::uint16_t port) const {
  return allows({"network-outbound", {}, {{"remote", "tcp localhost:" + std::to_string(port)}}});
}

HeldFields Evaluator::fields() const {
  const auto net = [this](std::string_view argument) {
    const std::optional<NetRequest> request = NetRequest::parse(argument);
    const bool local = request && request->form == NetRequest::Form::Direct &&
                       Endpoint{.kind = Endpoint::Kind::Local}.coversHost(request->endpoint);
    return permitsNetwork() || (local && permitsLocalPort(*request->endpoint.port));
  };
  const bool gpu = allows({"iokit-open", {}, {{"iokit-user-client-class", "AGXDeviceUserClient"}}});
  return {Held<NetField>::byRules(net),   Held<GpuField>::byRules(gpu),
          Held<HomeField>::byLauncher(),  Held<EditorField>::byEmbedder(),
          Held<ShellField>::byEmbedder(), Held<EnvField>::byLauncher(),
          Held<LimitsField>::byLauncher()};
}

} // namespace ral::macos
