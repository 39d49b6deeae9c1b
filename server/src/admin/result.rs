//! The result of an admin action, and its text form. The field names are the keys of `throng admin --json`.

use std::fmt;

use serde::{Deserialize, Serialize};
use throng_share::protocol::{Password, format_duration, format_remaining_duration};

use crate::agent::OnlinePlayer;
use crate::reload::ReloadReport;
use crate::store::{CharacterRecord, Sanction};

/// The output of an action. Fields that do not apply to the action are empty.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct AdminResult {
    /// A one-line summary. In an error response of `/admin/api`, the error message.
    pub message: String,
    /// The matches of `find`.
    pub found: Vec<SearchResult>,
    /// The active bans and mutes, for `sanctions`.
    pub sanctions: Vec<Sanction>,
    /// The new password, for `reset-password`. Only its hash is stored, so it cannot be shown again.
    pub password: Option<Password>,
    /// The changes and the warnings, for `reload`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reload: Option<ReloadReport>,
}

impl AdminResult {
    pub(super) fn from_message(message: String) -> AdminResult {
        AdminResult { message, ..AdminResult::default() }
    }

    pub(super) fn from_reload(report: ReloadReport) -> AdminResult {
        AdminResult { message: report.to_string(), reload: Some(report), ..AdminResult::default() }
    }

    pub(super) fn list_warnings(&self) -> &[String] {
        self.reload.as_ref().map_or(&[], |report| &report.warnings)
    }
}

impl fmt::Display for AdminResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for result in &self.found {
            write!(f, "#{}\t{}\t{}", result.record.id.0, result.current_name(), result.format_location())?;
            for label in result.list_labels() {
                write!(f, " [{label}]")?;
            }
            writeln!(f)?;
        }
        for sanction in &self.sanctions {
            let Sanction { character, kind, reason, .. } = sanction;
            let name = format_sanctioned_name(sanction);
            let duration = format_sanction_duration(sanction);
            writeln!(f, "#{}\t{name}\t{} {duration}\t{reason}", character.0, kind.name())?;
        }
        for warning in self.list_warnings() {
            writeln!(f, "warning: {warning}")?;
        }
        f.write_str(&self.message)?;
        if let Some(password) = &self.password {
            write!(f, " {}", password.0)?;
        }
        Ok(())
    }
}

/// One character that matches a search.
#[derive(Debug, Serialize, Deserialize)]
pub struct SearchResult {
    /// The character as stored in the database.
    pub record: CharacterRecord,
    /// `None` if the character is offline.
    pub online: Option<OnlinePlayer>,
}

impl SearchResult {
    /// The name in the current session, which can differ from the stored name, or else the stored name.
    pub fn current_name(&self) -> &str {
        self.online.as_ref().map_or(&self.record.name, |online| &online.name)
    }

    /// The map and position of an online character, or the time since an offline one was last seen.
    pub fn format_location(&self) -> String {
        match &self.online {
            Some(OnlinePlayer { map, metres: Some([x, y]), .. }) => format!("in {map} at ({x:.0}, {y:.0})"),
            Some(OnlinePlayer { map, .. }) => format!("entering {map}"),
            None => format!("last seen {} ago", format_duration(self.record.unseen_for_s)),
        }
    }

    /// Those of `online`, `password`, `banned` and `muted` that apply. They are also CSS class names.
    pub fn list_labels(&self) -> impl Iterator<Item = &'static str> {
        let CharacterRecord { has_password, is_banned, is_muted, .. } = self.record;
        let labels = [
            (self.online.is_some(), "online"),
            (has_password, "password"),
            (is_banned, "banned"),
            // Another character's mute can apply to this session through a shared browser or address.
            (is_muted || self.online.as_ref().is_some_and(|online| online.is_muted), "muted"),
        ];
        labels.into_iter().filter_map(|(applies, label)| applies.then_some(label))
    }
}

/// The name of the sanctioned character, or a placeholder if it has been deleted.
pub fn format_sanctioned_name(sanction: &Sanction) -> &str {
    if sanction.name.is_empty() { "(deleted)" } else { &sanction.name }
}

/// The remaining duration of `sanction` for the character and, if it has one, for its address.
pub fn format_sanction_duration(sanction: &Sanction) -> String {
    let duration = format_remaining_duration(sanction.left_s);
    match sanction.address_left_s {
        Some(seconds) => {
            format!("{duration}, and new characters from its address for {}", format_duration(seconds))
        }
        None => duration,
    }
}
