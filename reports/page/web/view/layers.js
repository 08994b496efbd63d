// Lists every layer that the data allows, in the order of the menu.
import {
  coverLayer,
  creatureReachLayer,
  drawCostLayer,
  exposureLayer,
  lightLayer,
  matchLayer,
  playerReachLayer,
} from './ground_layers.js';
import { chokeLayer, placeLayer, roomLayer, sidesLayer, tightSpotLayers } from './mark_layers.js';

/**
 * @param {PageData} data
 * @returns {LayerGroup[]} The first layer of the first is always there.
 */
export function layerGroupsOf(data) {
  const measured = (/** @type {string[]} */ ...names) => data.layers.filter((layer) => names.includes(layer.measure));
  const { balance } = data;
  const rooms = [
    ...(data.rooms.length > 0 ? [roomLayer(data)] : []),
    ...(data.places.length > 0 ? [placeLayer(data)] : []),
  ];
  const combat = [
    ...(balance ? [sidesLayer(data, balance)] : []),
    ...measured('exposure').map(exposureLayer),
    ...measured('cover').map(coverLayer),
    ...(balance?.chokes.length ? [chokeLayer(balance)] : []),
    ...measured('kills', 'deaths', 'traffic').map(matchLayer),
  ];
  return [
    {
      name: 'Reach',
      check: 'reach',
      layers: [playerReachLayer(data), ...measured('clearance').map(creatureReachLayer)],
    },
    { name: 'Rooms', check: 'creatures', layers: rooms },
    { name: 'Tight spots', check: 'creatures', layers: tightSpotLayers(data) },
    { name: 'Combat', check: 'balance', layers: combat },
    { name: 'Draw cost', check: 'budget', layers: measured('draw_calls', 'triangles').map(drawCostLayer) },
    { name: 'Light', check: 'lighting', layers: measured('light').map(lightLayer) },
  ];
}
