//! Sends admin requests to the agent's thread and, in a cluster, to the other gateways.

use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use super::error::AdminError;
use crate::agent::{AdminRequest, AdminResponse};
#[cfg(feature = "cluster")]
use crate::cluster::AdminFanout;

const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);

/// A request on its way to the agent.
pub struct AdminCall {
    pub request: AdminRequest,
    /// Has capacity for the one response.
    pub response_sender: SyncSender<AdminResponse>,
}

/// The sending side of the request/response channel to the agent.
#[derive(Clone)]
pub struct AdminClient {
    call_sender: SyncSender<AdminCall>,
    #[cfg(feature = "cluster")]
    fanout: Option<AdminFanout>,
}

impl AdminClient {
    pub fn new(call_sender: SyncSender<AdminCall>) -> AdminClient {
        AdminClient {
            call_sender,
            #[cfg(feature = "cluster")]
            fanout: None,
        }
    }

    /// Sends each request to the other gateways too.
    #[cfg(feature = "cluster")]
    pub fn with_fanout(self, fanout: AdminFanout) -> AdminClient {
        AdminClient { fanout: Some(fanout), ..self }
    }

    /// Blocks until the agent has responded. The agent handles one request per tick.
    pub fn send_request(&self, request: AdminRequest) -> Result<AdminResponse, AdminError> {
        let (response_sender, response_receiver) = sync_channel(1);
        let call = AdminCall { request: request.clone(), response_sender };
        self.call_sender.try_send(call).map_err(|_| AdminError::AgentUnavailable)?;
        let response = response_receiver.recv_timeout(RESPONSE_TIMEOUT).map_err(|error| match error {
            RecvTimeoutError::Timeout => AdminError::AgentTimeout { timeout: RESPONSE_TIMEOUT },
            RecvTimeoutError::Disconnected => AdminError::AgentUnavailable,
        })?;
        #[cfg(feature = "cluster")]
        if let Some(fanout) = &self.fanout {
            return fanout
                .merge_peer_responses(request, response)
                .map_err(|error| AdminError::Cluster(error.into()));
        }
        Ok(response)
    }
}
