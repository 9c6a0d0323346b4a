fn main() -> std::process::ExitCode {
    stillpoint::run(stillpoint::Registry::default())
}
