fn main() -> std::process::ExitCode {
    gradelight::main()
}
