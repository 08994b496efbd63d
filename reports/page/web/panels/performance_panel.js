// Shows, for each device, the cost along the route and the worst views of the whole level.
import { routeChart } from './chart.js';
import { COLOURS } from '../colours.js';
import { whyNothingFrom } from '../data.js';
import { html } from '../dom.js';
import { coordinatesText, numberText, percentText, sentence } from '../format.js';
import { routeMarks } from '../view/marks.js';
import { pointAt } from '../view/points.js';
import { bar, button, section } from '../widgets.js';

const COSTLIEST_SHOWN = 4;
const SAMPLE_SPAN_M = 25;

/** @param {string} measure */
function nounOf(measure) {
  return measure === 'frame_ms' ? 'ms a frame' : measure.replaceAll('_', ' ');
}

/**
 * @param {Page} page
 * @param {WorstView} view
 */
export function worstViewFigure({ data, stage, timeline }, view) {
  const { value, limit, costliest } = view;
  const isOver = limit !== null && value > limit;
  const look = () => {
    timeline.cue(-1);
    stage.lookThrough(view);
    stage.reveal();
  };
  const rows = costliest
    .slice(0, COSTLIEST_SHOWN)
    .map(({ name, copies, share }) =>
      html(
        'tr',
        {},
        html('th', { scope: 'row' }, copies > 1 ? `${copies} × ${name}` : name),
        html('td', {}, bar(share, COLOURS.route)),
        html('td', {}, percentText(share)),
      ),
    );
  return html(
    'figure',
    {},
    html(
      'figcaption',
      {},
      html('b', { class: isOver && 'over' }, `Worst view: ${numberText(value, 1)} ${nounOf(view.measure)}`),
      limit !== null && `, ${isOver ? 'over' : 'within'} the budget of ${numberText(limit, 1)}`,
    ),
    view.png &&
      html('img', { src: `data:image/png;base64,${view.png}`, alt: `The worst view by ${nounOf(view.measure)}` }),
    html(
      'p',
      { class: 'aside' },
      `From (${coordinatesText(data, view.position, 2)}). `,
      view.png && rows.length > 0 && 'The costliest kind of mesh is coloured. ',
      stage.scene && button('Look from there', look),
    ),
    html('table', { class: 'bars costliest' }, ...rows),
  );
}

/**
 * @param {Page} page
 * @param {RouteCost} route
 * @param {'draw_calls' | 'triangles'} measure
 */
function costChart({ data, stage }, route, measure) {
  const limit = data.layers.find((layer) => layer.measure === measure && layer.subject === route.device)?.limit ?? null;
  const values = route[measure];
  const noun = nounOf(measure);
  const chart = routeChart({ times: route.times, values, limit, noun }, (sample, isChosen) => {
    const at = pointAt(route.positions, sample);
    /** @type {Pin} */
    const pin = {
      at,
      shape: 'circle',
      colour: COLOURS.ink,
      label: `${numberText(values[sample])} ${noun}`,
      isFocus: true,
    };
    stage.set({ focus: { ...routeMarks([route.positions]), pins: [pin] }, storey: stage.storeyAt(at) });
    if (isChosen) stage.visit(at, { span: SAMPLE_SPAN_M });
  });
  const over = values.filter((value) => limit !== null && value > limit).length;
  return html(
    'figure',
    {},
    html(
      'figcaption',
      {},
      html('b', {}, `${sentence(noun).slice(0, -1)} along the route`),
      over > 0 && html('span', { class: 'over' }, `: ${percentText(over / values.length)} of it is over budget`),
    ),
    chart,
  );
}

/** @param {Page} page */
export function performancePanel(page) {
  const { data } = page;
  const devices = [...new Set([...data.views, ...data.routeCosts].map(({ device }) => device))];
  if (devices.length === 0) return section('Performance', html('p', {}, sentence(whyNothingFrom(data, 'budget'))));
  return html(
    'div',
    {},
    ...devices.map((device) => {
      const route = data.routeCosts.find((costs) => costs.device === device);
      return section(
        `Device: ${device}`,
        device === 'default' &&
          html(
            'p',
            { class: 'aside' },
            'Its limits only catch what no machine would draw. Name your own with --device.',
          ),
        ...(route
          ? [costChart(page, route, 'draw_calls'), costChart(page, route, 'triangles')]
          : [html('p', {}, 'No route was played.')]),
        ...data.views.filter((view) => view.device === device).map((view) => worstViewFigure(page, view)),
      );
    }),
  );
}
