//! The `--server` flag of the subcommands that connect as players.

use clap::Args;

use crate::http::ServerUrl;

pub const DEFAULT_SERVER_URL: &str = "http://127.0.0.1:8080";

#[derive(Args)]
pub struct GameServerArg {
    /// URL of the server. If it requires an invite code or a JWT, append #code=CODE or #jwt=JWT
    #[arg(long, env = "THRONG_SERVER", hide_env_values = true, value_name = "URL", default_value = DEFAULT_SERVER_URL)]
    pub server: ServerUrl,
}
