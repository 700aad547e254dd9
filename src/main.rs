//! The `shapelight` program.

/// It asks for huge pages. With small ones, page faults are a quarter of a large model's load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    shapelight::run_program()
}
