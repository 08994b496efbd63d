// Plays recordings on the stage.
import { html } from '../dom.js';
import { clockText } from '../format.js';
import { OVERVIEW } from './outlook.js';
import { pointAt, pointsIn } from './points.js';
import { durationOf, isCamera, momentOf } from './recording.js';
import { menu } from '../widgets.js';

const RECORDING_KINDS = {
  route: "The player's route",
  camera: 'The camera',
  sortie: 'Creatures',
  match: 'Bot matches',
};
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const FOLLOWING_SPAN_M = 12;
/** A tab that was hidden goes on from where it was. */
const LONGEST_STEP_S = 0.5;

export class Timeline {
  #stage;
  /** @type {Recording | null} */
  #recording = null;
  #time = 0;
  #speed = 1;
  /** The request for the next frame, while it plays. */
  #request = 0;
  #play = html(
    'button',
    { type: 'button', class: 'play', click: () => (this.#request ? this.#pause() : this.#start()) },
    'Play',
  );
  #menu = html('select', { 'aria-label': 'Recording', change: () => this.play(Number(this.#menu.value)) });
  #slider = html('input', {
    type: 'range',
    step: 'any',
    'aria-label': 'Time',
    input: () => this.#show(this.#slider.valueAsNumber),
  });
  #clock = html('span', { class: 'clock' });
  #viewpoint = menu(
    'Point of view',
    [
      ['follow', 'Follow'],
      ['free', 'Stay put'],
      ['lens', "Camera's view"],
    ],
    () => this.#show(this.#time),
  );

  /** @param {import('./stage.js').Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    const { recordings } = stage.data;
    this.#menu.append(html('option', { value: -1 }, 'No playback'));
    for (const [kind, label] of Object.entries(RECORDING_KINDS)) {
      const options = recordings.flatMap((one, value) =>
        one?.kind === kind ? [html('option', { value }, one.name)] : [],
      );
      if (options.length > 0) this.#menu.append(html('optgroup', { label }, ...options));
    }
    const speed = menu(
      'Speed',
      SPEEDS.map((one) => [String(one), `${one}×`]),
      (value) => (this.#speed = Number(value)),
    );
    speed.value = '1';
    this.element = html(
      'div',
      { class: 'timeline', hidden: !recordings.some(Boolean) },
      this.#play,
      this.#menu,
      html('div', { class: 'transport' }, this.#slider, this.#clock, speed, this.#viewpoint),
    );
    stage.addEventListener('change', () => {
      if (!stage.state.lens && this.#viewpoint.value === 'lens') this.#viewpoint.value = 'follow';
    });
    this.cue(-1);
  }

  /**
   * Shows a recording at one moment, and leaves the view where it is.
   * @param {number} index -1 for none.
   * @param {number} time
   */
  cue(index, time = 0) {
    this.#pause();
    this.#recording = this.#stage.data.recordings[index] ?? null;
    this.#menu.value = String(this.#recording ? index : -1);
    this.element.classList.toggle('idle', !this.#recording);
    this.#viewpoint.value = 'free';
    this.#viewpoint.options[2].disabled = !this.#stage.scene || !this.#recording?.tracks.some(isCamera);
    if (!this.#recording) return this.#stage.set({ moment: null, lens: null });
    this.#slider.max = String(durationOf(this.#recording));
    this.#show(time);
  }

  /**
   * From its start, with a view that suits it.
   * @param {number} index
   */
  play(index) {
    this.cue(index);
    if (!this.#recording) return;
    this.#stage.reveal();
    const { kind, tracks } = this.#recording;
    if (kind === 'match') {
      this.#stage.fit(tracks.flatMap((track) => pointsIn(track.positions)));
    } else {
      this.#stage.visit(pointAt(tracks[0].positions, 0), { span: FOLLOWING_SPAN_M, pitch: OVERVIEW.pitch });
      this.#viewpoint.value = this.#viewpoint.options[2].disabled ? 'follow' : 'lens';
    }
    this.#start();
  }

  #start() {
    if (!this.#recording) return this.play(Number(this.#menu.options[1].value));
    const duration = durationOf(this.#recording);
    if (this.#time >= duration) this.#time = 0;
    let last = performance.now();
    const advance = () => {
      const now = performance.now();
      this.#show(Math.min(duration, this.#time + this.#speed * Math.min(LONGEST_STEP_S, (now - last) / 1000)));
      last = now;
      if (this.#time < duration) this.#request = requestAnimationFrame(advance);
      else this.#pause();
    };
    this.#request = requestAnimationFrame(advance);
    this.#play.textContent = 'Pause';
  }

  #pause() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#play.textContent = 'Play';
  }

  /** @param {number} time */
  #show(time) {
    if (!this.#recording) return;
    this.#time = time;
    this.#slider.valueAsNumber = time;
    this.#clock.textContent = `${clockText(time)} / ${clockText(durationOf(this.#recording))}`;
    const moment = momentOf(this.#stage.data, this.#recording, time);
    const viewpoint = this.#viewpoint.value;
    const camera = viewpoint === 'lens' && moment.actors.find(({ track }) => isCamera(track));
    if (camera) this.#stage.lookThrough({ ...camera.track, position: camera.position, facing: camera.facing });
    this.#stage.set(camera ? { moment } : { moment, lens: null });
    if (viewpoint !== 'free' && moment.actors.length > 0) this.#stage.follow(moment.actors[0].position);
  }
}
