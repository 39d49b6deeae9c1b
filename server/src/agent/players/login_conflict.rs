//! Decides which of two connections gets a character.

use throng_share::protocol::{DisconnectReason, LoginIntent, TabId};

use crate::store::{CharacterState, ConnectionId};

#[derive(Clone, Copy)]
pub struct LoginAttempt {
    pub connection_id: ConnectionId,
    pub tab: TabId,
    pub intent: LoginIntent,
}

impl LoginAttempt {
    /// Returns an error if the attempt loses against the character's `latest` login. `current` is the connection
    /// that is playing the character, if any.
    pub(super) fn check_precedence(
        self,
        latest: &CharacterState,
        current: Option<ConnectionId>,
    ) -> Result<(), DisconnectReason> {
        if latest.tab == self.tab {
            // IDs ascend, so the tab abandoned this connection for a newer one, whose login completed first.
            let is_superseded = current.is_some_and(|current| current > self.connection_id);
            return if is_superseded { Err(DisconnectReason::Lost) } else { Ok(()) };
        }
        match self.intent {
            // If `latest.login` is lower, a crash lost the record of this tab's login.
            LoginIntent::Resume(login) if latest.login >= login || current.is_some() => {
                Err(DisconnectReason::Replaced)
            }
            LoginIntent::IfFree if current.is_some() => Err(DisconnectReason::InUse),
            _ => Ok(()),
        }
    }
}
