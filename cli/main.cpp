// The command line.
#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/input/command_line.hpp"
#include "cli/output/terminal.hpp"

namespace {

using namespace shmcheck;

void add_job(CLI::App& command, Arguments& arguments) {
  command.add_option("script", arguments.script, "a job script, for its #SBATCH lines")
      ->type_name("FILE");
  command.footer(std::string(job_flags_help));
  command.add_option("--gadget4", arguments.gadget4, "Gadget-4's parameter file")
      ->type_name("FILE");
  command.add_option("--build", arguments.gadget4_build, "old or memfd")
      ->type_name("BUILD")
      ->needs("--gadget4");
  command.add_flag("--offline", arguments.offline, "read slurm.conf, and ask no controller");
  command.add_option("--library", arguments.library, "openmpi-VERSION, mpich or intel-mpi")
      ->type_name("MPI");
  command.add_flag("--noncontig", arguments.noncontiguous,
                   "the windows use alloc_shared_noncontig");
}

Result<Exit> run(int argc, char** argv) {
  Arguments arguments;
  Result<Exit> (*chosen)(const Arguments&) = nullptr;
  CLI::App app("How much shared memory an MPI job needs, and which nodes have it.", "shmcheck");
  app.set_version_flag("-V,--version", "shmcheck " SHMCHECK_VERSION);
  app.require_subcommand(0, 1);
  const auto add = [&](const char* name, const char* help, decltype(chosen) command) {
    auto* added =
        app.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
    added->add_flag("--json", arguments.json, "print JSON");
    return added;
  };
  const auto add_node_name = [&](CLI::App* command) {
    command->add_option("--node", arguments.node, "this node's NodeName, if not its host name")
        ->type_name("NAME");
    return command;
  };

  auto* estimate = add("estimate", "work out a job's shared memory", run_estimate);
  add_job(*estimate, arguments);
  estimate->add_option("--node-cores", arguments.node_cores, "a node's cores")->type_name("N");
  estimate->add_option("--node-threads", arguments.node_threads, "threads on each core")
      ->type_name("N");
  estimate->add_option("--node-memory", arguments.node_memory, "its RealMemory")->type_name("SIZE");
  estimate->add_option("--node-tmp-disk", arguments.node_tmp_disk, "its TmpDisk")
      ->type_name("SIZE");
  auto* nodes = add("nodes", "show which nodes can hold a job", run_nodes);
  add_job(*nodes, arguments);
  nodes->add_option("--from", arguments.listing, "saved output of `scontrol show node`, or -")
      ->type_name("FILE");
  add("job", "say what happened to a job", run_job)
      ->add_option("id", arguments.job, "its id, as squeue shows it")
      ->required();
  add_node_name(add("node", "show this node's stores and reservations", run_node))
      ->add_flag("--prometheus", arguments.prometheus, "print textfile metrics")
      ->excludes("--json");
  add_node_name(add("doctor", "check the installation on this machine", run_doctor));
  add_node_name(add("clean", "release what ended jobs left on this node", run_clean));

  auto words = take_job_flags({argv + 1, argv + argc}, arguments.slurm_flags);
  if (!words) return tl::unexpected(words.error());
  try {
    app.parse(std::vector(words->rbegin(), words->rend()));
  } catch (const CLI::Success& help) {
    app.exit(help);
    return Exit::good;
  } catch (const CLI::ParseError& error) {
    const auto& given = app.get_subcommands();
    return refuse("{}; see `shmcheck {}--help`", error.what(),
                  given.empty() ? "" : given[0]->get_name() + " ");
  }
  if (chosen == nullptr)
    return refuse("name a command: estimate, nodes, job, node, doctor or clean");
  return chosen(arguments);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto exit = run(argc, argv);
    if (!exit) complain(exit.error());
    return static_cast<int>(exit.value_or(Exit::bad_input));
  } catch (const std::exception& error) {
    complain(error.what());
    return static_cast<int>(Exit::fault);
  }
}
