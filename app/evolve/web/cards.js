// Builds the elements that show one map.
/** @import { CityMap, Figure, View } from './view.js' */

/** @typedef {(download: () => void) => void} Save Starts the download, unless the map is gone. */

const HEADLINES = ['playability', 'red_wins', 'way_balance', 'resource_balance', 'exposure', 'first_contact'];
const ORIGINS = { random: '', parent: 'parent', child: '', novel: 'novel', kept: 'your pick' };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The digest is in the address because an undo gives the same numbers to other maps.
 * @param {View} view @param {number} number @param {string} extension
 */
function addressOf(view, number, extension) {
  return `generations/${view.generation}/${number}.${extension}?digest=${view.digests[view.generation - 1]}`;
}

/** @param {View} view @param {number} number */
function pictureOf(view, number) {
  return element('img', { src: addressOf(view, number, 'png'), alt: `Map ${number} from above` });
}

/** @param {View} view @param {number} number @param {Save} save */
function exportLinkOf(view, number, save) {
  const file = { href: addressOf(view, number, 'glb'), download: `city-${view.generation}-${number}.glb` };
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    save(() => element('a', file).click());
  };
  return element('a', { ...file, onclick }, 'Export');
}

/** @param {CityMap} map @param {Figure[]} figures */
function listOf(map, figures) {
  return element(
    'dl',
    {},
    ...figures.flatMap(({ name, label, unit }) => {
      const value = map.figures[name];
      const shown = value === undefined ? '–' : `${Math.round(value)}${unit === '%' ? '' : ' '}${unit}`;
      return [element('dt', {}, label), element('dd', {}, shown)];
    }),
  );
}

/** @param {View} view */
function headlinesOf(view) {
  const played = view.figures.filter((figure) => HEADLINES.includes(figure.name));
  return played.length > 0 ? played : view.figures.slice(0, HEADLINES.length);
}

/**
 * @param {View} view @param {number} number
 * @param {{ pick: () => void, showDetails: () => void, save: Save }} actions
 */
export function cardOf(view, number, { pick, showDetails, save }) {
  const map = view.maps[number - 1];
  const tags = [ORIGINS[map.origin], view.suggestion?.picks.includes(number) ? 'suggested' : ''].filter(Boolean);
  const warnings = map.warnings.length > 0 ? ` (⚠ ${map.warnings.length})` : '';
  return element(
    'article',
    {},
    element('button', { className: 'pick', onclick: pick, ariaLabel: `Pick map ${number}` }, pictureOf(view, number)),
    element(
      'div',
      { className: 'facts' },
      element('h3', {}, `${number}`, ...tags.map((tag) => element('span', { className: `tag ${tag}` }, tag))),
      listOf(map, headlinesOf(view)),
      element(
        'footer',
        {},
        element('button', { className: 'link', onclick: showDetails }, `Details${warnings}`),
        exportLinkOf(view, number, save),
      ),
    ),
  );
}

/** @param {View} view @param {number} number @param {Save} save */
export function detailsOf(view, number, save) {
  const map = view.maps[number - 1];
  const groups = [true, false].map((played) => view.figures.filter((figure) => figure.played === played));
  return [
    pictureOf(view, number),
    element(
      'div',
      {},
      element(
        'div',
        { className: 'lists' },
        ...groups.filter((group) => group.length).map((group) => listOf(map, group)),
      ),
      element('ul', {}, ...map.warnings.map((warning) => element('li', {}, warning))),
      exportLinkOf(view, number, save),
    ),
  ];
}
