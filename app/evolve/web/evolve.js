// Shows one generation, and sends the designer's choices to the server, which holds all that lasts.
/** @import { View } from './view.js' */
import { cardOf, detailsOf, element } from './cards.js';

const PARENTS = 2;
const MOST_RULES = 3;
const CONFLICT = 409;
const PICKERS = { designer: 'You', taste: 'The taste agent', mix: 'The mix' };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const button = (id) => /** @type {HTMLButtonElement} */ (byId(id));
const details = /** @type {HTMLDialogElement} */ (byId('details'));

/** @type {View} */
let view;
/** @type {number[]} */
let picks = [];
let work = ''; // what the server is busy with
let isDelegating = false;

const isLast = () => view.generation === view.generations;

/** @param {string} path @param {RequestInit} [post] */
const send = (path, post) =>
  fetch(path, post).catch(() => {
    throw new Error('The server does not answer. Start levelproof evolve again: every step is saved.');
  });

/** @param {string} path @param {object} [change] */
async function ask(path, change) {
  const post = change && {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ revision: view.revision, digest: view.digests.at(-1), ...change }),
  };
  const response = await send(path, post);
  if (response.status === CONFLICT) await ask('generations/last');
  const answer = await response.json();
  if (!response.ok) throw new Error(`That was not done: ${answer.error}.`);
  show(answer);
}

/** @param {unknown} error */
function showError(error) {
  byId('error').textContent = error instanceof Error ? error.message : String(error);
  byId('error').hidden = false;
}

/**
 * The server refuses a map that is gone, but a browser would show only a failed download.
 * @param {() => void} download
 */
async function save(download) {
  const { generation, digests } = view;
  try {
    /** @type {View} */
    const latest = await (await send('generations/last')).json();
    if (latest.digests[generation - 1] === digests[generation - 1]) return download();
    show(latest);
    showError('That was not exported: the map was undone, perhaps in another tab. These are the maps now.');
  } catch (error) {
    details.close();
    showError(error);
  }
}

/** @param {string} what @param {() => Promise<void>} task */
async function whileBusy(what, task) {
  work = what;
  byId('error').hidden = true;
  if (view) showControls();
  await task().catch(showError);
  work = '';
  isDelegating = false;
  if (view) showControls();
}

/** @param {View} next */
function show(next) {
  details.close();
  view = next;
  picks = view.choice?.picks ?? [];
  byId('about').textContent = `${view.size} m cities, seed ${view.seed}`;
  byId('generation').textContent = `Generation ${view.generation}${isLast() ? '' : ` of ${view.generations}`}`;
  byId('about-bots').hidden = !view.figures.some((figure) => figure.played);
  byId('lessons').textContent = lessonsInWords();
  const rules = view.taste.ready ? view.taste.rules.slice(0, MOST_RULES) : [];
  byId('rules').replaceChildren(...rules.map((rule) => element('li', {}, rule)));
  byId('maps').replaceChildren(
    ...view.maps.map((_, index) =>
      cardOf(view, index + 1, { pick: () => toggle(index + 1), showDetails: () => showDetails(index + 1), save }),
    ),
  );
  showControls();
}

function lessonsInWords() {
  const { lessons, ready } = view.taste;
  if (lessons === 0) return 'It learns from your picks, and can then pick for you.';
  const seen = `It has seen you pick ${lessons === 1 ? 'once' : `${lessons} times`}`;
  return ready ? `${seen}. Of two maps, you prefer the one with:` : `${seen}, and has found no pattern yet.`;
}

function statusInWords() {
  if (work) return work;
  if (view.choice) return `${PICKERS[view.choice.by]} picked ${picks.join(' and ')}.`;
  return ['Pick the two maps that you like best.', 'Pick one more.', `Breed ${picks.join(' and ')}?`][picks.length];
}

function showControls() {
  const isBusy = work !== '';
  byId('status').textContent = statusInWords();
  byId('maps').ariaBusy = String(isBusy);
  byId('maps')
    .querySelectorAll('.pick')
    .forEach((pick, index) => {
      pick.ariaPressed = String(picks.includes(index + 1));
      pick.ariaDisabled = String(isBusy || !isLast());
    });
  button('earlier').disabled = isBusy || view.generation === 1;
  button('later').disabled = isBusy || isLast();
  button('breed').disabled = isBusy || !isLast() || picks.length !== PARENTS;
  button('undo').disabled = isBusy || view.generations === 1;
  button('undo').textContent = isLast() ? 'Undo' : 'Undo all after this';
  button('redo').disabled = isBusy || !view.can_redo;
  button('delegate').disabled = isBusy || !isLast() || !view.taste.ready;
  button('delegate').hidden = isDelegating;
  button('stop').hidden = !isDelegating;
}

/** A third pick takes the place of the first. @param {number} number */
function toggle(number) {
  if (work || !isLast()) return;
  picks = picks.includes(number) ? picks.filter((pick) => pick !== number) : [...picks, number].slice(-PARENTS);
  showControls();
}

/** @param {number} number */
function showDetails(number) {
  byId('details-title').textContent = `Generation ${view.generation}, map ${number}`;
  byId('details-body').replaceChildren(...detailsOf(view, number, save));
  details.showModal();
}

async function delegate() {
  const rounds = Number(/** @type {HTMLSelectElement} */ (byId('rounds')).value);
  for (let round = 1; round <= rounds && isDelegating; ++round) {
    work = `The taste agent is breeding: ${round} of ${rounds}…`;
    showControls();
    await ask('taste', {});
  }
}

/** @param {number | 'last'} generation */
const goTo = (generation) => whileBusy('Loading…', () => ask(`generations/${generation}`));

/**
 * The server may answer between the clicks of a double click, so the second would act on what nobody has seen yet.
 * @param {string} id @param {() => void} act
 */
function onSingleClick(id, act) {
  button(id).onclick = (event) => {
    if (event.detail <= 1) act();
  };
}

button('earlier').onclick = () => goTo(view.generation - 1);
button('later').onclick = () => goTo(view.generation + 1);
button('breed').onclick = () => whileBusy('Breeding…', () => ask('breed', { picks }));
onSingleClick('undo', () => whileBusy('Undoing…', () => ask('undo', { to: view.generation - (isLast() ? 1 : 0) })));
onSingleClick('redo', () => whileBusy('Redoing…', () => ask('redo', {})));
onSingleClick('delegate', () => {
  isDelegating = true;
  whileBusy('Breeding…', delegate);
});
button('stop').onclick = () => {
  isDelegating = false;
  work = 'Stopping after this generation…';
  showControls();
};
document.onkeydown = (event) => {
  const isForOthers = event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement;
  if (!view || details.open || isForOthers) return;
  if (/^[1-9]$/.test(event.key)) toggle(Number(event.key));
  if (event.key.toLowerCase() === 'b') button('breed').click();
};

goTo('last');
