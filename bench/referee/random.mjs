// Seeded random numbers.
import { RNG } from 'rot-js';

export class Random {
  /** @param {number} seed */
  constructor(seed) {
    this.source = RNG.clone().setSeed(seed);
  }

  /** @param {number} low @param {number} high */
  between(low, high) {
    return low + (high - low) * this.source.getUniform();
  }

  /** Both ends included. @param {number} low @param {number} high */
  whole(low, high) {
    return this.source.getUniformInt(low, high);
  }

  /** @param {number} share */
  chance(share) {
    return this.source.getUniform() < share;
  }

  /** @template T @param {T[]} items @returns {T} */
  pick(items) {
    return items[this.whole(0, items.length - 1)];
  }
}
