// Draws the 3D view.
import { COLOURS } from '../colours.js';
import { Cutaway } from './cutaway.js';
import { html } from '../dom.js';
import { figureOf, poseFigure } from '../panels/figures.js';
import { pointOf, vector } from './points.js';

const ORBIT_FIELD_OF_VIEW_DEGREES = 35;
const LENS_NEAR_PLANE_M = 0.05;

/**
 * The part of the canvas that shows what a lens sees, in the lens's own proportions.
 * @param {Sight} sight
 */
function frameOf({ size, lens }) {
  const aspect = lens?.aspect ?? size.width / size.height;
  const width = Math.min(size.width, size.height * aspect);
  return {
    left: (size.width - width) / 2,
    top: (size.height - width / aspect) / 2,
    width,
    height: width / aspect,
    aspect,
  };
}

/** @param {Sight} sight */
function cameraOf(sight) {
  const { lens, outlook, storey } = sight;
  const distance = outlook.span / 2 / Math.tan(THREE.Math.degToRad(ORBIT_FIELD_OF_VIEW_DEGREES / 2));
  const far = 2 * (distance + Math.hypot(storey.width, storey.depth));
  const fieldOfView = lens?.fieldOfView ?? ORBIT_FIELD_OF_VIEW_DEGREES;
  const camera = new THREE.PerspectiveCamera(
    fieldOfView,
    frameOf(sight).aspect,
    lens ? LENS_NEAR_PLANE_M : distance / 20,
    far,
  );
  if (lens) camera.position.copy(vector(lens.position));
  else camera.position.setFromSphericalCoords(distance, Math.PI / 2 - outlook.pitch, outlook.yaw).add(outlook.centre);
  camera.lookAt(lens ? vector(lens.position).add(vector(lens.facing)) : outlook.centre);
  camera.updateMatrixWorld(true);
  return camera;
}

/** @implements {Painter} */
export class Scene {
  #renderer;
  #cutaway;
  #scene = new THREE.Scene();
  /** @type {Map<Track, import('three').Object3D>} */
  #figures = new Map();

  /**
   * Null in a browser that has no WebGL.
   * @param {PageData} data
   */
  static of(data) {
    const canvas = html('canvas');
    const context = canvas.getContext('webgl', { antialias: true, alpha: false });
    return context?.getExtension('OES_texture_float') ? new Scene(data, canvas, context) : null;
  }

  /**
   * @param {PageData} data
   * @param {HTMLCanvasElement} canvas
   * @param {WebGLRenderingContext} context
   */
  constructor(data, canvas, context) {
    this.canvas = canvas;
    this.#renderer = new THREE.WebGLRenderer({ canvas, context });
    this.#cutaway = new Cutaway(data);
    this.#scene.add(this.#cutaway.group, new THREE.HemisphereLight('#ffffff', '#909090', 1.1));
  }

  /**
   * @param {Sight} sight
   * @returns {Projection}
   */
  projection(sight) {
    const camera = cameraOf(sight);
    const { left, top, width, height } = frameOf(sight);
    return {
      toPixel(point) {
        const seen = vector(point).applyMatrix4(camera.matrixWorldInverse);
        if (seen.z > -camera.near) return null;
        const { x, y } = seen.applyMatrix4(camera.projectionMatrix);
        return [left + ((1 + x) * width) / 2, top + ((1 - y) * height) / 2];
      },
      toLevel(x, y, level) {
        const caster = new THREE.Raycaster();
        caster.setFromCamera({ x: (2 * (x - left)) / width - 1, y: 1 - (2 * (y - top)) / height }, camera);
        const hit = caster.ray.intersectPlane(new THREE.Plane(vector([0, 1, 0]), -level), new THREE.Vector3());
        return hit && pointOf(hit);
      },
    };
  }

  /** @param {Sight} sight */
  draw(sight) {
    const renderer = this.#renderer;
    const { width, height } = sight.size;
    if (
      this.canvas.width !== Math.floor(width * devicePixelRatio) ||
      this.canvas.height !== Math.floor(height * devicePixelRatio)
    )
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    this.#cutaway.update(sight);
    this.#pose(sight);
    const frame = frameOf(sight);
    renderer.setScissorTest(false);
    renderer.setClearColor(COLOURS.ink);
    renderer.clear();
    renderer.setViewport(frame.left, frame.top, frame.width, frame.height);
    renderer.setScissor(frame.left, frame.top, frame.width, frame.height);
    renderer.setScissorTest(true);
    renderer.setClearColor(COLOURS.backdrop);
    renderer.render(this.#scene, cameraOf(sight));
  }

  /** @param {Sight} sight */
  #pose({ actors, lens }) {
    for (const figure of this.#figures.values()) figure.visible = false;
    for (const actor of actors) {
      const figure = this.#figures.get(actor.track) ?? figureOf(actor);
      this.#figures.set(actor.track, figure);
      if (!figure.parent) this.#scene.add(figure);
      figure.visible = !lens || actor.track.fieldOfView === 0;
      poseFigure(figure, actor);
    }
  }
}
