// Builds the tab that shows how the levels differ: their range, the outliers and the near duplicates.
import { html } from '../../../page/web/dom.js';
import { counted } from '../../../page/web/format.js';
import { section } from '../../../page/web/widgets.js';
import { aside, levelName, levelNames, restNote, tableOf, valueText } from './parts.js';
import { rangePlot } from './range_plot.js';

/** @param {BatchData} data */
function outlierSection(data) {
  const { items, count } = data.outliers;
  const rows = items.map(({ level, metric, value, median }) => [
    levelName(data, level),
    html('span', { class: 'breakable' }, metric),
    valueText(value),
    valueText(median),
  ]);
  const table = tableOf(['Level', 'Farthest out in', 'Value', 'Median'], rows);
  return section('Outliers', count > 0 ? table : aside('None was found.'), restNote(data.outliers));
}

/** @param {BatchData} data */
function duplicateSection(data) {
  const { items, count } = data.nearDuplicates;
  const groups = items.map((group) => html('li', {}, `${counted(group.count, 'level')}: `, levelNames(data, group)));
  return section(
    'Near-duplicates',
    count > 0 ? html('ul', {}, ...groups) : aside('None was found.'),
    restNote(data.nearDuplicates),
  );
}

/** @param {BatchData} data */
export function varietyTab(data) {
  return html(
    'div',
    {},
    section('Expressive range', data.metrics.length > 0 ? rangePlot(data) : aside('No level has a metric.')),
    outlierSection(data),
    duplicateSection(data),
  );
}
