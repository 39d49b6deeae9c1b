//! The trait that a game implements.

use serde_json::Value;

use super::handle::Handle;
use crate::maps::Area;
use crate::world::entity::Id;

/// The rules of one map. Every hook is optional.
///
/// A map's hooks run inside its tick, one at a time, so a hook that blocks stalls that map's players. They may run
/// on any thread, concurrently with the hooks of other maps. A panic ends only the hook: it is logged, the changes
/// made before it remain, and the world continues.
#[expect(unused_variables, reason = "the parameter names document the hooks")]
pub trait Game: Send {
    /// Called once, before every other hook. NPCs and objects are not saved, so spawn them here.
    fn start(&mut self, world: &mut Handle) {}

    /// Called when `player` has logged in, reconnected or come through a portal.
    fn join(&mut self, world: &mut Handle, player: Id) {}

    /// Called before `player` is removed from the map. The player's data can still be read and set.
    fn leave(&mut self, world: &mut Handle, player: Id) {}

    /// Called when `walker`, a player or an NPC, has reached the end of a walk.
    fn arrive(&mut self, world: &mut Handle, walker: Id) {}

    /// Called when `player` has walked, spawned or been teleported into `area`.
    fn enter_area(&mut self, world: &mut Handle, player: Id, area: &Area) {}

    /// Called once for every [`Game::enter_area`], at the latest just before [`Game::leave`].
    fn leave_area(&mut self, world: &mut Handle, player: Id, area: &Area) {}

    /// Called when `player` sends the chat message `text`. Returns whether to deliver it. Whispers are private,
    /// and do not call this hook.
    fn chat(&mut self, world: &mut Handle, player: Id, text: &str) -> bool {
        true
    }

    /// Called when `player` has clicked or tapped `target`, which is in view and may be up to 44 m away.
    fn click(&mut self, world: &mut Handle, player: Id, target: Id) {}

    /// Called when the page of `player` has called `throng.send(kind, data)`. Both arguments are untrusted input.
    fn message(&mut self, world: &mut Handle, player: Id, kind: &str, data: Value) {}

    /// Called twenty times a second, after the tick's other hooks.
    fn tick(&mut self, world: &mut Handle) {}
}
