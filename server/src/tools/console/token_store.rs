//! Saves login tokens by server and name, so that a script logs in as the same character on each run.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use throng_share::protocol::Token;

use crate::encoding::read_text;
use crate::http::ServerUrl;
use crate::text::NameKey;

/// One line of the file, as JSON.
#[derive(Serialize, Deserialize)]
struct TokenEntry {
    server: String,
    name: String,
    token: Token,
}

/// The tokens for one server. The file is append-only, so concurrent consoles cannot overwrite each other's.
pub struct TokenStore {
    path: PathBuf,
    server: String,
}

impl TokenStore {
    /// Without a `path`, the file is in the XDG state directory.
    pub fn new(path: Option<PathBuf>, server: &ServerUrl) -> Result<TokenStore> {
        let path = path
            .or_else(get_default_path)
            .context("there is no home directory: name a file with --tokens")?;
        Ok(TokenStore { path, server: server.to_string() })
    }

    /// The most recently saved token for `name`.
    pub fn find_token(&self, name: &str) -> Result<Option<Token>> {
        // UTF-16 is rejected, because `append_line` would corrupt such a file.
        let text = match fs::read_to_string(&self.path).and_then(|text| read_text(text.as_bytes())) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            result => result.with_context(|| format!("cannot read {}", self.path.display()))?,
        };
        let entries: Vec<TokenEntry> = serde_json::Deserializer::from_str(&text)
            .into_iter()
            .collect::<Result<_, _>>()
            .with_context(|| format!("{} is not a token file", self.path.display()))?;
        let name_key = NameKey::from_name(name);
        let is_match =
            |entry: &TokenEntry| entry.server == self.server && NameKey::from_name(&entry.name) == name_key;
        Ok(entries.into_iter().rfind(is_match).map(|entry| entry.token))
    }

    pub fn save_token(&self, name: &str, token: Token) -> Result<()> {
        let entry = TokenEntry { server: self.server.clone(), name: name.into(), token };
        self.append_line(&(serde_json::to_string(&entry)? + "\n"))
            .with_context(|| format!("cannot save the token in {}", self.path.display()))
    }

    fn append_line(&self, line: &str) -> io::Result<()> {
        fs::create_dir_all(std::path::absolute(&self.path)?.with_file_name(""))?;
        File::options().append(true).create(true).mode(0o600).open(&self.path)?.write_all(line.as_bytes())
    }
}

fn get_default_path() -> Option<PathBuf> {
    let state_directory = match std::env::var_os("XDG_STATE_HOME") {
        Some(directory) => PathBuf::from(directory),
        None => std::env::home_dir()?.join(".local/state"),
    };
    Some(state_directory.join("throng/tokens.jsonl"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_file_may_have_a_byte_order_mark_but_must_be_utf8() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let store = TokenStore::new(Some(file.path().into()), &"127.0.0.1:1".parse().unwrap()).unwrap();
        store.save_token("Ada", Token("secret".into())).unwrap();
        let text = format!("\u{FEFF}{}", fs::read_to_string(&file).unwrap());

        fs::write(&file, &text).unwrap();
        assert_eq!(store.find_token("Ada").unwrap(), Some(Token("secret".into())));
        fs::write(&file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert!(store.find_token("Ada").is_err());
    }
}
