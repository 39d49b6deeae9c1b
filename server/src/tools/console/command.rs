//! Parses the console's commands.

use anyhow::{Context, Result, bail, ensure};
use throng_share::Point;
use throng_share::protocol::Password;
use throng_share::replica::Input;

use crate::text::clean_chat;

pub const HELP_TEXT: &str = "\
login NAME             log in with the token saved for this name, or else as a new guest
signin NAME: PASSWORD  log in to a character that has a password
password PASSWORD      set this character's password
current PASSWORD       enter the current password, which is required to change it
logout-everywhere      end every session of this character, including this one
move X Y               walk to a position, in metres
stop                   stop walking
wait SECONDS           pause, and keep printing events
who                    list yourself and every entity in view
say TEXT               send a chat message to nearby players
whisper NAME: TEXT     send a private message to a player in any map
quit";

const MAX_WAIT_S: f64 = 1e7;

#[derive(Debug, PartialEq)]
pub enum ConsoleCommand {
    Login {
        name: String,
    },
    SignIn {
        name: String,
        password: Password,
    },
    SetPassword(Password),
    CurrentPassword(Password),
    LogOutEverywhere,
    /// `move` or `stop`.
    Walk(Input),
    /// `say` or `whisper`.
    Chat(Input),
    Wait {
        duration_ms: i64,
    },
    Who,
    Help,
    Quit,
}

/// Returns `None` for a blank line or a `#` comment.
pub fn parse_command(line: &str) -> Result<Option<ConsoleCommand>> {
    let line = line.trim();
    ensure!(!line.contains('\r'), "lines must end with LF or CRLF, not with CR alone");
    let (keyword, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let arguments = arguments.trim();
    if keyword.is_empty() || keyword.starts_with('#') {
        return Ok(None);
    }
    // `None` if an argument is not a finite number, and empty if there are no arguments.
    let numbers: Option<Vec<f64>> = arguments
        .split_whitespace()
        .map(|argument| argument.parse().ok().filter(|value: &f64| value.is_finite()))
        .collect();
    Ok(Some(match (keyword.to_lowercase().as_str(), numbers.as_deref()) {
        ("login" | "say" | "password" | "current", Some([])) => bail!("{keyword} needs an argument"),
        ("login", _) => ConsoleCommand::Login { name: arguments.into() },
        ("signin", _) => {
            let (name, password) = split_name_prefix(arguments).context("usage: signin NAME: PASSWORD")?;
            ConsoleCommand::SignIn { name: name.into(), password: Password(password.into()) }
        }
        ("password", _) => ConsoleCommand::SetPassword(Password(arguments.into())),
        ("current", _) => ConsoleCommand::CurrentPassword(Password(arguments.into())),
        ("logout-everywhere", _) => ConsoleCommand::LogOutEverywhere,
        ("move", Some(&[x, y])) => ConsoleCommand::Walk(Input::MoveTo(Point::from_metres(x, y))),
        ("move", _) => bail!("move needs two numbers, as in: move 12.5 40"),
        ("stop", _) => ConsoleCommand::Walk(Input::STOP),
        ("wait", Some(&[seconds @ 0.0..=MAX_WAIT_S])) => {
            ConsoleCommand::Wait { duration_ms: (seconds * 1000.0) as i64 }
        }
        ("wait", _) => bail!("wait needs a number of seconds, as in: wait 1.5"),
        ("who", _) => ConsoleCommand::Who,
        ("say", _) => ConsoleCommand::Chat(Input::Say(parse_chat_text(arguments)?)),
        ("whisper", _) => {
            let (name, text) = split_name_prefix(arguments).context("usage: whisper NAME: TEXT")?;
            ConsoleCommand::Chat(Input::Whisper { to: name.into(), text: parse_chat_text(text)? })
        }
        ("help", _) => ConsoleCommand::Help,
        ("quit" | "exit", _) => ConsoleCommand::Quit,
        _ => bail!("unknown command {keyword:?} (help lists the commands)"),
    }))
}

/// Splits `NAME: TEXT` at the first colon, and trims both parts.
fn split_name_prefix(arguments: &str) -> Option<(&str, &str)> {
    arguments.split_once(':').map(|(name, text)| (name.trim(), text.trim()))
}

/// Rejects text that is empty after cleaning, which the server would neither deliver nor acknowledge.
fn parse_chat_text(text: &str) -> Result<String> {
    let text = clean_chat(text);
    ensure!(!text.is_empty(), "the message is empty");
    Ok(text)
}
