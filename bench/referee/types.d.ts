import type { Box3, Triangle, Vector3 } from 'three';

export type Point = [number, number, number];

/** The meshes of one node, in the world. */
export interface Piece {
  name: string;
  triangles: Triangle[];
  bounds: Box3;
}

/** What a game would make of a level's file. */
export interface Level {
  solids: Piece[];
  kills: Piece[];
  /** Of targets. They stop nothing. */
  models: Piece[];
  bounds: Box3;
}

/** The settings that a game gives to its engine's controller. */
export interface Character {
  radius: number;
  height: number;
  speed: number;
  gravity: number;
}

/** An engine's controller in a level. */
export interface Controller {
  /** Puts the body at rest at the start of an attempt. */
  start(feet: Vector3): Stance;
  /** One tick, with a wished level velocity and the jump button. */
  step(wish: Vector3, jump: boolean): Stance;
  /** Every other door is shut. */
  openDoors(names: string[]): void;
  /** Plays a route of a routes.json with the follower of the engine's add-on, if it has one. */
  replay?(path: string, target: string): { isCompleted: boolean; hops: number; stances: Stance[] };
  free(): void;
}

export interface Stance {
  feet: Vector3;
  isOnGround: boolean;
}

export interface Engine {
  character: Character;
  load(level: Level): Controller;
  /** Writes a profile with the gym runner of the engine's add-on, if it has one. Returns what that printed. */
  fit?(program: string, profile: string): string;
}

/** A route of routes.json, with its whole way. */
export interface Route {
  target: string;
  position: Vector3;
  opens: { door: string; tick: number }[];
  ticks: { feet: Vector3; jump: boolean; isOnGround: boolean }[];
}

/** The cause of an `unreachable`, and the ground and targets round it. */
export interface Obstacle {
  position: Point;
  /** From its middle to its edge, in metres. */
  extent: number;
  /** Probes that the report calls reachable. */
  open: Point[];
  /** The targets and the probes that the report says it cuts off. */
  targets: Point[];
  cut_off: Point[];
}

/** Of the gym. */
export interface Lane {
  kind: string;
  start: Point;
  obstacle: Point;
  finish: Point;
}
