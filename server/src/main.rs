//! The `throng` command without a game.

fn main() -> std::process::ExitCode {
    throng_server::game::Throng::default().run()
}
