//! The `tcb` command.

fn main() -> std::process::ExitCode {
    tcb_cli::commands::main()
}
