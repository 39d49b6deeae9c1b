//! The properties that have an effect in WorkAdventure or are reserved, and that Throng ignores with a warning.

struct UnsupportedProperties {
    names: &'static [&'static str],
    /// The values, besides a blank one, that select what Throng does anyway.
    equivalent_values: &'static [&'static str],
    /// The predicate of the warning, whose subject is the name.
    consequence: &'static str,
}

const UNSUPPORTED_PROPERTIES: &[UnsupportedProperties] = &[
    UnsupportedProperties {
        names: &["role", "capacity"],
        equivalent_values: &[],
        consequence: "is ignored, as restricted zones are not supported yet: the zone is open to everyone",
    },
    UnsupportedProperties { names: &["script"], equivalent_values: &[], consequence: "is not run" },
    UnsupportedProperties {
        names: &["authentication"],
        equivalent_values: &["false"],
        consequence: "is ignored: only the server's settings control who may join",
    },
    UnsupportedProperties {
        names: &["jitsiTrigger", "jitsiTriggerMessage"],
        equivalent_values: &["onenter"],
        consequence: "is ignored: a player joins a meeting on entering it, without a prompt",
    },
    UnsupportedProperties {
        names: &[
            "jitsiUrl",
            "jitsiConfig",
            "jitsiRoomConfig",
            "jitsiInterfaceConfig",
            "jitsiWidth",
            "jitsiNoPrefix",
            "jitsiClosable",
            "jitsiRoomAdminTag",
            "bbbMeetingAdminTag",
            "meetingName",
            "meetingRoomLabel",
        ],
        equivalent_values: &["false"],
        consequence: "is ignored: meetings use neither Jitsi nor BigBlueButton",
    },
    UnsupportedProperties {
        names: &["livekitRoomConfig", "livekitRoomAdminTag"],
        equivalent_values: &["false"],
        consequence: "is ignored: meetings do not use LiveKit",
    },
    UnsupportedProperties {
        names: &["openWebsiteTrigger"],
        equivalent_values: &["onaction"],
        consequence: "is ignored: a prompt opens every website",
    },
    UnsupportedProperties {
        names: &["openWebsiteClosable"],
        equivalent_values: &["true"],
        consequence: "is ignored: a player can close every website",
    },
    UnsupportedProperties {
        names: &["openWebsiteAllowApi", "allowApi"],
        equivalent_values: &["false"],
        consequence: "is ignored: pages have no scripting API",
    },
    UnsupportedProperties {
        names: &["openWebsitePolicy", "openWebsitePosition", "openWebsiteHideUrl"],
        equivalent_values: &["false"],
        consequence: "is ignored: every website opens in the same sandboxed panel",
    },
    UnsupportedProperties {
        names: &["url"],
        equivalent_values: &[],
        consequence: "is ignored: a page cannot be embedded in the map, but `website` opens one beside it",
    },
    UnsupportedProperties {
        names: &["exitInstance"],
        equivalent_values: &[],
        consequence: "is ignored: each map has one instance",
    },
    UnsupportedProperties {
        names: &["chatName"],
        equivalent_values: &[],
        consequence: "is ignored: use `meeting` for a separate chat",
    },
    UnsupportedProperties {
        names: &[
            "zone",
            "bindVariable",
            "enterValue",
            "leaveValue",
            "triggerMessage",
            "door",
            "doorVariable",
            "openLayer",
            "closeLayer",
            "autoOpen",
            "autoClose",
            "bell",
            "bellVariable",
            "bellSound",
            "getBadge",
        ],
        equivalent_values: &["false"],
        consequence: "is ignored: it needs WorkAdventure's scripting",
    },
    UnsupportedProperties {
        names: &["mapCopyright", "tilesetCopyright", "audioCopyright"],
        equivalent_values: &[],
        consequence: "is not shown to players: if a licence requires credit, give it in a text object",
    },
];

/// Returns the warning for the property `name`, if it is unsupported and `value` would have an effect.
pub fn find_unsupported_message(name: &str, value: &str) -> Option<String> {
    let find_in = |words: &[&'static str], text: &str| {
        words.iter().copied().find(|word| word.eq_ignore_ascii_case(text))
    };
    let (name, properties) = UNSUPPORTED_PROPERTIES
        .iter()
        .find_map(|properties| Some((find_in(properties.names, name)?, properties)))?;
    let has_effect = !value.is_empty() && find_in(properties.equivalent_values, value).is_none();
    has_effect.then(|| format!("`{name}` {}", properties.consequence))
}
