#include "tools/ralc/commands/commands.h"
#include "tools/ralc/input/stack.h"
#include "tools/ralc/output/files.h"
#include "tools/ralc/questions.h"

#include "ir/base/text.h"

#include <set>

namespace ral {
namespace {

struct Product {
  Recipe recipe;
  std::string path;
};

/// With no policy chosen, `-o` names a folder for the manifest's entries, unless there is no
/// manifest or it plainly names an artifact.
bool buildsManifest(const BuildOptions& options) {
  if (options.policy != PolicyOptions{.manifest = options.policy.manifest})
    return false;
  if (options.policy.manifest || !options.output)
    return true;
  return !options.output->ends_with(".ralx") && hasManifest();
}

std::vector<Product> productsOfManifest(const BuildOptions& options, Console& console) {
  if (options.relocatable)
    console.fail(Code::Usage, "--relocatable does not apply to a whole manifest",
                 "set relocatable = true in its entries");
  const auto workspace =
      std::make_shared<const Workspace>(openWorkspace(options.policy.manifest, console));
  std::string folder = options.output.value_or(workspace->locate(std::string(outputFolderName)));
  if (!folder.ends_with('/'))
    folder += '/';
  std::vector<Product> products;
  for (const Recipe& recipe : allBuilds(workspace))
    products.push_back({recipe, folder + stemOf(recipe) + ".ralx"});
  return products;
}

Product productOfPolicy(const BuildOptions& options, Console& console) {
  if (!options.output)
    console.fail(Code::Usage, "there is nowhere to write the artifact", "add -o FILE");
  PolicyOptions policy = options.policy;
  if (policy.profile)
    policy.target = chooseRecipe(policy, console).target;
  Recipe recipe = chooseBuilds(policy, console).front();
  if (options.relocatable && recipe.artifact)
    console.fail(Code::Usage, "--relocatable cannot be combined with --artifact");
  recipe.profile.relocatable |= options.relocatable;
  return {std::move(recipe), *options.output};
}

std::string compile(const Recipe& recipe, Console& console) {
  Compilation compilation = compileStack(recipe, console);
  guardHome(compilation, console);
  std::string plan = planOf(compilation, console);
  checkExpectations(recipe, compilation, console.diagnostics());
  console.stopOnErrors();
  return encodeArtifact({std::move(compilation.projection), std::move(plan)});
}

void refuseToOverwrite(const std::set<std::string>& inputs, const std::string& output,
                       Console& console) {
  const Path real = realPathOf(output);
  for (const std::string& input : inputs)
    if (realPathOf(input) == real)
      console.fail(Code::CannotWrite, output + " is an input of this build");
}

} // namespace

Status execute(const BuildOptions& options, Console& console) {
  const bool ofManifest = buildsManifest(options);
  std::vector<Product> products = ofManifest ? productsOfManifest(options, console)
                                             : std::vector{productOfPolicy(options, console)};

  // Nothing is written until everything has compiled.
  std::vector<std::string> artifacts, outputs;
  std::set<std::string> inputs;
  for (Product& product : products) {
    product.recipe.strict = options.strict;
    artifacts.push_back(compile(product.recipe, console));
    outputs.push_back(product.path);
    for (std::string& input : inputsOf(product.recipe))
      inputs.insert(std::move(input));
  }
  for (const std::string& output : outputs)
    refuseToOverwrite(inputs, output, console);
  std::vector<OutputFile> files;
  std::string rule;
  if (options.depfile) {
    refuseToOverwrite(inputs, *options.depfile, console);
    rule = formatDepfile(outputs, {inputs.begin(), inputs.end()}, console);
    files.push_back({*options.depfile, rule});
  }
  for (std::size_t index = 0; index < outputs.size(); ++index)
    files.push_back({outputs[index], artifacts[index]});
  writeFiles(files, console);
  if (ofManifest)
    for (const std::string& output : outputs)
      console.print(printable(output) + "\n");
  return Status::Yes;
}

} // namespace ral
