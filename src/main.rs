//! The `shapelight` program.

fn main() -> std::process::ExitCode {
    shapelight::run_program()
}
