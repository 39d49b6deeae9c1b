//! The outcome of resolving a portal, as `throng map check` reports it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::error::{MapError, MapErrorKind};

/// A portal whose target was resolved.
#[derive(Clone, Debug, Serialize)]
pub struct WorkingPortal {
    /// The file that contains the portal, relative to the start map's directory.
    pub file: String,
    /// The layer, and the object if the portal is one.
    #[serde(rename = "place")]
    pub location: String,
    /// The value of the portal's property.
    pub target: String,
}

/// A portal whose target could not be resolved.
#[derive(Clone, Debug, Serialize)]
pub struct BrokenPortal {
    /// The file that contains the portal, relative to the start map's directory.
    pub file: String,
    /// The layer, and the object if the portal is one.
    #[serde(rename = "place")]
    pub location: String,
    /// The value of the portal's property.
    pub target: String,
    /// Why `target` could not be resolved. It serializes as its message.
    #[serde(serialize_with = "serialize_message")]
    pub cause: MapError,
}

impl BrokenPortal {
    pub(super) fn into_error(self) -> MapError {
        let error = MapError::from(MapErrorKind::BrokenPortal { target: self.target, cause: self.cause });
        error.add_location(self.location).add_location(self.file)
    }
}

impl fmt::Display for WorkingPortal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}: leads to {:?}", self.file, self.location, self.target)
    }
}

impl fmt::Display for BrokenPortal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.clone().into_error().fmt(f)
    }
}

fn serialize_message<S: Serializer>(error: &MapError, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(error)
}
