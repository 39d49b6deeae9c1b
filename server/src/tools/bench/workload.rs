//! The benchmark's workloads: the map, the server flags and the bot behaviour of each.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use super::generated_maps::{
    CROWD_SIDE_M, build_hot_spot_map, build_portal_map, build_stage_map, build_venue_map, build_zone_map,
};
use crate::config::Config;
use crate::tools::bots::BotBehavior;

const AREA_PER_ENTITY_M2: f64 = 100.0;
const NPCS_PER_PLAYER: usize = 10;
/// The map of [`Workload::Reload`].
pub const VENUE_FILE: &str = "venue.tmx";

/// A benchmark scenario. The doc comments of the variants are the text of `throng bench --help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Workload {
    /// Random walks with 100 m² per player, so that each has about 50 in view
    Roam,
    /// As roam, with every update sent on the next tick
    RoamEager,
    /// As roam, with 1,000 zones of all kinds on a quarter of the ground
    RoamZones,
    /// As roam, with one player on a stage who sends a chat message to all others every second
    Stage,
    /// A 200 m square with zones and a stage, whose walls change in a reload every 3 s
    Reload,
    /// A 25 m square, with a view cap so high that every player sees all others
    Crowd,
    /// As crowd, with the default view cap
    CrowdCapped,
    /// As crowd-capped, and each player sends a chat message every 10 s on average
    Chat,
    /// Two maps, and all players use the portal between them simultaneously every 4 s
    Portal,
    /// Eight crowds, 70 m apart
    HotSpots,
    /// As roam, with all players moving east
    March,
    /// As roam, with held direction keys that change five times per second
    Keys,
    /// As roam, and each player reconnects every 10 s on average
    Churn,
    /// As roam, without movement
    Idle,
    /// As roam, with ten NPCs per player that move in the same way
    Npcs,
    /// As roam, in the built-in town with its walls and portals
    Town,
    /// 1,000 players are in the town, and the measurement lasts while N more join at once
    Stampede,
}

impl Workload {
    pub(super) fn bot_behavior(self) -> BotBehavior {
        match self {
            Workload::Chat => BotBehavior::Chat,
            Workload::Stage | Workload::Reload => BotBehavior::Audience,
            Workload::Portal => BotBehavior::UsePortal,
            Workload::HotSpots => BotBehavior::Loiter,
            Workload::March => BotBehavior::March,
            Workload::Keys => BotBehavior::Keys,
            Workload::Idle => BotBehavior::Idle,
            _ => BotBehavior::Roam,
        }
    }

    pub(super) fn view_cap(self, player_count: usize) -> usize {
        if self == Workload::Crowd { player_count } else { Config::default().view_cap as usize }
    }

    /// The latency target for moves beyond 10 m.
    pub(super) fn max_far_p99_ms(self) -> i64 {
        if self == Workload::RoamEager { 120 } else { 320 }
    }

    /// Writes the workload's maps into `map_directory`, and returns the non-default flags for `throng serve`.
    pub(super) fn prepare_server_flags(
        self,
        player_count: usize,
        map_directory: &Path,
    ) -> Result<Vec<String>> {
        let get_side_m = |entity_count: usize| (AREA_PER_ENTITY_M2 * entity_count as f64).sqrt().round();
        let roam_flag = format!("--open-ground={}", get_side_m(player_count));
        let crowd_flag = format!("--open-ground={CROWD_SIDE_M}");
        let write_map = |file_name: &str, tmx: String| {
            let path = map_directory.join(file_name);
            std::fs::write(&path, tmx).map(|()| format!("--map={}", path.display()))
        };
        Ok(match self {
            Workload::Roam | Workload::March | Workload::Keys | Workload::Churn | Workload::Idle => {
                vec![roam_flag]
            }
            Workload::RoamEager => vec![roam_flag, "--far-delay-ms=0".into()],
            Workload::RoamZones => {
                vec![write_map("zones.tmx", build_zone_map(get_side_m(player_count) as usize))?]
            }
            Workload::Stage => {
                vec![write_map("stage.tmx", build_stage_map(get_side_m(player_count) as usize))?]
            }
            Workload::Reload => vec![write_map(VENUE_FILE, build_venue_map(0))?],
            Workload::Crowd => vec![crowd_flag, format!("--view-cap={player_count}")],
            Workload::CrowdCapped | Workload::Chat => vec![crowd_flag],
            Workload::Portal => {
                write_map("there.tmx", build_portal_map("here.tmx"))?;
                vec![write_map("here.tmx", build_portal_map("there.tmx"))?]
            }
            Workload::HotSpots => vec![write_map("hot-spots.tmx", build_hot_spot_map())?],
            Workload::Npcs => {
                let npc_count = player_count * NPCS_PER_PLAYER;
                let side_m = get_side_m(player_count + npc_count);
                vec![format!("--open-ground={side_m}"), format!("--wanderers={npc_count}")]
            }
            Workload::Town | Workload::Stampede => Vec::new(),
        })
    }
}
