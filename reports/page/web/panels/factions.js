// Shows the factions that the teams play for.
import { html } from '../dom.js';
import { section } from '../widgets.js';

/** @param {Faction} faction */
function flagOf({ name, svg }) {
  return html('img', { class: 'flag', src: `data:image/svg+xml;base64,${svg}`, alt: `Flag of ${name}` });
}

/**
 * Its flag and name, if the team has a faction.
 * @param {PageData} data
 * @param {string} team
 */
export function factionBadge({ factions }, team) {
  const faction = factions.find((one) => one.team === team);
  return faction ? html('span', { class: 'faction' }, flagOf(faction), faction.name) : null;
}

/** @param {PageData} data */
export function factionSection(data) {
  const items = data.factions.map(({ team }) =>
    html('li', {}, factionBadge(data, team), html('span', { class: 'aside' }, ` team ${team}`)),
  );
  return items.length > 0 && section('Factions', html('ul', { class: 'factions' }, ...items));
}
