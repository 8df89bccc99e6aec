#include "tests/oracle/evaluator.h"

#include <algorithm>

namespace ral::oracle {
namespace {

using Shape = Program::Shape;
using std::ranges::all_of;
using std::ranges::any_of;

bool anyCovers(const Paths& scopes, const std::string& path) {
  return any_of(scopes, [&](const std::string& scope) { return covers(scope, path); });
}

bool lists(const std::vector<std::string>& items, const std::string& item) {
  return std::ranges::find(items, item) != items.end();
}

bool fits(std::string_view name, std::string_view wildcard) {
  if (wildcard.starts_with('*'))
    return fits(name, wildcard.substr(1)) || (!name.empty() && fits(name.substr(1), wildcard));
  if (name.empty() || wildcard.empty())
    return name == wildcard;
  return name.front() == wildcard.front() && fits(name.substr(1), wildcard.substr(1));
}

bool anyMatches(const std::vector<Match>& matches, const std::string& path) {
  return any_of(matches, [&](const Match& match) {
    for (std::string entry = path; entry != match.under && covers(match.under, entry);
         entry = parentOf(entry)) {
      const auto fitsEntry = [&](const std::string& wildcard) {
        return fits(lastNameOf(entry), wildcard);
      };
      if (any_of(match.names, fitsEntry) && !any_of(match.except, fitsEntry))
        return true;
    }
    return false;
  });
}

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// Both profiles' rules. Verbs that the base omits stay omitted, since it has them all.
Profile pooled(Profile base, const Profile& fragment) {
  if (fragment.fs) {
    Fs& fs = base.fs ? *base.fs : base.fs.emplace();
    append(fs.read, fragment.fs->read);
    append(fs.write, fragment.fs->write);
    append(fs.deny, fragment.fs->deny);
    append(fs.denyWrite, fragment.fs->denyWrite);
    append(fs.denyMatches, fragment.fs->denyMatches);
    append(fs.denyWriteMatches, fragment.fs->denyWriteMatches);
  }
  if (fragment.exec) {
    Exec& exec = base.exec ? *base.exec : base.exec.emplace();
    append(exec.allow, fragment.exec->allow);
    append(exec.deny, fragment.exec->deny);
  }
  base.guard |= fragment.guard;
  base.offline |= fragment.offline;
  base.gpuWithheld |= fragment.gpuWithheld;
  if (base.editor && fragment.editor)
    append(*base.editor, *fragment.editor);
  if (base.shell && fragment.shell)
    append(*base.shell, *fragment.shell);
  append(base.limits, fragment.limits);
  return base;
}

} // namespace

std::string nameOf(Action action) {
  return std::array{"read", "write", "run"}[static_cast<std::size_t>(action)];
}

Evaluator::Evaluator(const Stack& stack, const World& world)
    : Evaluator(stack, world, PlacesOnly{}) {
  weighLinks(); // An earlier launch may have had no protection or guard.
  protect(stack);
  admitNames(stack);
}

Evaluator::Evaluator(const Stack& stack, const World& world, PlacesOnly /*tag*/) : world_(world) {
  layers_.push_back(
      {pooled(stack.base, stack.extension.value_or(Profile{})), !stack.base.fs, !stack.base.exec});
  for (const Profile& restriction : stack.restrictions)
    layers_.push_back({restriction, !restriction.fs, !restriction.exec});
  for (std::size_t layer = 0; layer < layers_.size(); ++layer)
    freeze(layer);
}

void Evaluator::freeze(std::size_t layer) {
  const Fs fs = layers_[layer].profile.fs.value_or(Fs{});
  for (const std::string& path : fs.read)
    allowances_.push_back({layer, Action::Read, world_.walk(path)});
  for (const std::string& path : fs.write)
    allowances_.push_back({layer, Action::Write, world_.walk(path)});
  for (const std::string& path : fs.deny)
    exclude(hidden_, path);
  for (const std::string& path : fs.denyWrite)
    exclude(unwritable_, path);
  for (const Match& match : fs.denyMatches)
    exclude(hiddenMatches_, match);
  for (const Match& match : fs.denyWriteMatches)
    exclude(unwritableMatches_, match);

  const Exec exec = layers_[layer].profile.exec.value_or(Exec{});
  for (const auto& [shape, text] : exec.allow) {
    if (const auto found = shape == Shape::Name ? world_.lookUp(text) : world_.walk(text))
      (shape == Shape::Name ? names_ : allowances_).push_back({layer, Action::Run, *found});
  }
  for (const auto& [shape, text] : exec.deny) {
    if (shape != Shape::Name) {
      exclude(unrunnable_, text);
      continue;
    }
    vetoes_.push_back(text);
    if (const auto found = world_.lookUp(text))
      unrunnable_.push_back(found->real);
  }
}

void Evaluator::protect(const Stack& stack) {
  // Only the part of the guard that the scene has names for. Git's part is tried against Git.
  if (any_of(layers_, [](const Layer& layer) { return layer.profile.guard; })) {
    exclude(unwritable_, world_.cwd + "/.envrc");
    exclude(unwritableMatches_, {world_.cwd, {"*.ral"}, {}});
  }
  if (restrictsFs()) {
    for (const ProfileFile& file : filesOf(stack, world_))
      exclude(file.role == ProfileFile::Role::Restrict ? hidden_ : unwritable_, file.path);
    for (const std::string& credential : stack.credentials)
      exclude(hidden_, credential);
  }
  if (stack.self && restrictsExec())
    exclude(unrunnable_, *stack.self);
}

void Evaluator::exclude(Paths& exclusions, const std::string& written) const {
  append(exclusions, {written, world_.walk(written).real});
}

void Evaluator::exclude(std::vector<Match>& exclusions, const Match& written) const {
  append(exclusions, {written, {world_.walk(written.under).real, written.names, written.except}});
}

/// Judges each link twice, trusting every other link and trusting none, and calls the stack
/// unsettled where that matters.
void Evaluator::weighLinks() {
  Allowances direct;
  Allowances trusted;
  for (const Allowance& allowance : allowances_) {
    if (allowance.place.links.empty())
      direct.push_back(allowance);
    if (!couldPlant(allowance.place, allowances_))
      trusted.push_back(allowance);
  }
  for (const auto& [layer, action, place] : allowances_) {
    if (!couldPlant(place, allowances_) || supported(action, place.real, direct))
      continue;
    const bool sure = couldPlant(place, direct) && !supported(action, place.real, trusted);
    links_ = std::max(links_, sure ? Links::Planted : Links::Unsettled);
  }
}

/// A name is weighed under each stack that this one narrows too. Otherwise a restriction could
/// permit more, by making read-only a link that the stack before it could plant.
void Evaluator::admitNames(const Stack& stack) {
  for (std::size_t kept = 0; kept <= stack.restrictions.size(); ++kept) {
    Stack wider = stack;
    wider.restrictions.resize(kept);
    const Evaluator under(wider, world_, PlacesOnly{});
    distrustsName_ |= 0 < std::erase_if(names_, [&](const Allowance& name) {
                        return under.couldPlant(name.place, under.allowances_) &&
                               !under.supported(Action::Run, name.place.real, under.allowances_);
                      });
  }
  // Nor does a name gain a target through a link that an earlier launch could have made.
  std::erase_if(names_, [&](const Allowance& name) {
    const auto wasWritable = [&](const std::string& link) {
      return anyCovers(world_.written, link);
    };
    return any_of(name.place.links, wasWritable) &&
           !supported(Action::Run, name.place.real, allowances_);
  });
  append(allowances_, names_);
}

/// A stack that writes the root could alter any target in place, so a link gains it nothing.
bool Evaluator::couldPlant(const Walk& place, const Allowances& given) const {
  return any_of(place.links, [&](const std::string& link) {
    return supported(Action::Write, link, given) && !excludedByPlace(Action::Write, link) &&
           !supported(Action::Write, "/", given);
  });
}

Bits Evaluator::evidenceAt(Action action, const std::string& real) const {
  return {supported(action, real, allowances_),
          excludedByPlace(action, real) || (action == Action::Run && vetoed(real))};
}

bool Evaluator::supported(Action action, const std::string& real, const Allowances& given) const {
  if (action == Action::Run)
    return runnable(layers_.size(), real, given) && supported(Action::Read, real, given);
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
    if (!layerSupports(layer, action, real, given))
      return false;
  }
  return true;
}

/// A file's scope reaches beneath it too, which is harmless: nothing is there.
bool Evaluator::layerSupports(std::size_t layer, Action action, const std::string& real,
                              const Allowances& given) const {
  const auto named = [&](Action listed, std::size_t fromLayer) {
    return any_of(given, [&](const Allowance& allowance) {
      return allowance.action == listed && allowance.layer >= fromLayer &&
             allowance.layer <= layer && covers(allowance.place.real, real);
    });
  };
  if (action == Action::Run)
    return layers_[layer].everyProgram || named(Action::Run, layer);
  if (layers_[layer].everyPath || named(Action::Write, layer))
    return true;
  return action == Action::Read && (named(Action::Read, layer) || anyCovers(world_.floor, real) ||
                                    (named(Action::Run, 0) && runnable(layer + 1, real, given)));
}

bool Evaluator::runnable(std::size_t layerCount, const std::string& real,
                         const Allowances& given) const {
  for (std::size_t layer = 0; layer < layerCount; ++layer) {
    if (!layerSupports(layer, Action::Run, real, given))
      return false;
  }
  return true;
}

bool Evaluator::excludedByPlace(Action action, const std::string& real) const {
  return anyCovers(hidden_, real) || anyMatches(hiddenMatches_, real) ||
         (action == Action::Write &&
          (anyCovers(unwritable_, real) || anyMatches(unwritableMatches_, real))) ||
         (action == Action::Run && anyCovers(unrunnable_, real));
}

bool Evaluator::vetoed(const std::string& real) const {
  return lists(vetoes_, lastNameOf(real));
}

bool Evaluator::crosses(const std::string& position) const {
  return any_of(allowances_,
                [&](const Allowance& allowance) { return lists(allowance.place.links, position); });
}

bool Evaluator::restrictsFs() const {
  return !supported(Action::Write, "/", allowances_) || !hidden_.empty() || !unwritable_.empty() ||
         !hiddenMatches_.empty() || !unwritableMatches_.empty();
}

bool Evaluator::restrictsExec() const {
  return !runsAnywhere() || !unrunnable_.empty() || !vetoes_.empty();
}

bool Evaluator::offline() const {
  return any_of(layers_, [](const Layer& layer) { return layer.profile.offline; });
}

bool Evaluator::gpuWithheld() const {
  return any_of(layers_, [](const Layer& layer) { return layer.profile.gpuWithheld; });
}

bool Evaluator::mayUse(const Limit& use) const {
  for (const Layer& layer : layers_)
    for (const Limit& limit : layer.profile.limits)
      if (limit.resource == use.resource && limit.amount < use.amount)
        return false;
  return true;
}

bool Evaluator::hasVerb(const std::string& verb) const {
  return all_of(layers_, [&](const Layer& layer) {
    const auto& verbs = lists(editorVerbs, verb) ? layer.profile.editor : layer.profile.shell;
    return !verbs || lists(*verbs, verb);
  });
}

} // namespace ral::oracle
