/** Type declarations of `window.throng`, for a game's page scripts. Coordinates are in metres. */

interface ThrongFigure {
  /** The entity id. It is unique within the map, and valid from the `enter` event until the `leave` event. */
  id: number;
  /** A player's character id, which is stable across maps, logins and renames. Null for an NPC or an object. */
  character: number | null;
  name: string;
  x: number;
  y: number;
  moving: boolean;
}

interface ThrongEntity extends ThrongFigure {
  kind: "player" | "npc" | "object";
  properties: Record<string, unknown>;
}

type ThrongStatus = "connecting" | "online" | "reconnecting" | "closed";

interface ThrongState {
  status: ThrongStatus;
  map: string | null;
  me: ThrongEntity | null;
  /** The names of the zones that the player is in, each once. */
  zones: string[];
  others: ThrongEntity[];
  /** The entities as drawn in the last frame, the local player first. `pageX` and `pageY` locate the feet in CSS pixels. */
  drawn: (ThrongFigure & { pageX: number; pageY: number })[];
  pixelsPerMetre: number;
  corrections: number;
  desyncs: number;
}

interface ThrongEvents {
  status: ThrongStatus;
  enter: ThrongEntity;
  /** The name, properties or speed of an entity changed. The entity can be the local player. */
  change: ThrongEntity;
  /** Emitted once for every `enter`, including on a disconnect or a map change. */
  leave: ThrongEntity;
  /**
   * `character` is the sender's. `id` is null for a whisper, which sets `to`, and for a speaker in a meeting or on a stage
   * who is outside the view. Not emitted for a muted player.
   */
  chat: { id: number | null; character: number | null; name: string; text: string; to: string | null };
  message: { kind: string; data: unknown };
}

/** Defined just before `window` receives the `throng-ready` event. */
declare var throng: {
  state(): ThrongState;
  moveTo(x: number, y: number): void;
  /**
   * Walks to the place `NAME` or `MAP#NAME`, through portals. Resolves when the walk starts. Rejects with an `Error` if
   * the place is unknown or unreachable, or if another movement comes first.
   */
  goTo(name: string): Promise<void>;
  say(text: string): void;
  /** Throws if `data` is not serializable as JSON, or if `kind` and the JSON together exceed 4,000 bytes. */
  send(kind: string, data?: unknown): void;
  on<E extends keyof ThrongEvents>(event: E, listener: (detail: ThrongEvents[E]) => void): void;
  off<E extends keyof ThrongEvents>(event: E, listener: (detail: ThrongEvents[E]) => void): void;
};
