// The queues, their depth, and the scan or replay that is running.
import {call} from './api.js';
import {drawChart} from './chart.js';
import {age, byId, element, number, refreshAges, showText} from './dom.js';
import {Messages} from './messages.js';
import {confirmReplay} from './replay.js';

const DEPTH_INTERVAL = 2000;
// A count costs ten of a Standard namespace's thousand credits a second, so what is out of sight is asked less often.
const BACKGROUND_INTERVAL = 10_000;
const WORK_INTERVAL = 250;
const HISTORY = 30 * 60_000;

const messages = new Messages(showError);
let queues = [];
let current;
let shown;
let following;

function showError(error) {
  if (error.status === 409) follow();
  else showText(byId('problem'), error.message);
}

function choose(queue) {
  current = queue;
  shown = null;
  sessionStorage.setItem('queue', queue.name);
  queues.forEach(other => other.tab.ariaCurrent = other === queue);
  byId('service').textContent = queue.service === 'service-bus' ? 'Service Bus' : 'Storage Queues';
  messages.show({queue: queue.name}, null);
  drawDepth();
  follow();
}

async function sample(queue) {
  const wanted = queue === current && !document.hidden ? DEPTH_INTERVAL : BACKGROUND_INTERVAL;
  if (queue.counting || Date.now() - queue.countedAt < wanted - 100) return;
  Object.assign(queue, {counting: true, countedAt: Date.now()});
  try {
    const depth = await call('depth', {queue: queue.name});
    queue.samples = [...queue.samples.filter(old => Date.now() - old.at < HISTORY), {...depth, at: Date.now()}];
    queue.failure = '';
    queue.tab.lastChild.textContent = depth.poisoned ? number(depth.poisoned) : '';
  } catch (error) {
    queue.failure = error.message;
  }
  queue.counting = false;
  if (queue === current) drawDepth();
}

function drawDepth() {
  for (const field of ['active', 'poisoned']) {
    drawChart(byId(field), current.samples, field);
    byId(field).classList.toggle('stale', Boolean(current.failure));
  }
  showText(byId('problem'), current.failure);
  const latest = current.samples.at(-1);
  document.title = `${latest?.poisoned ? `(${number(latest.poisoned)}) ` : ''}${current.name} · Quayhand`;
  const takenAt = shown?.snapshot?.takenAt;
  const changed = Boolean(takenAt) && latest?.at > shown.at && latest.poisoned !== shown.snapshot.count;
  byId('taken').replaceChildren(...(changed ? ['out of date'] : takenAt ? ['read ', age(takenAt)] : []));
  byId('taken').classList.toggle('changed', changed);
}

/** Makes a call that answers with the state of the current queue, and keeps asking while work runs. */
async function follow(action = 'state') {
  clearTimeout(following);
  const queue = current;
  try {
    const state = await call(action, {queue: queue.name});
    if (queue !== current) return;
    drawState(state);
    clearTimeout(following);
    if (state.busy) following = setTimeout(follow, WORK_INTERVAL);
    else if (action === 'state' && !state.snapshot && state.notices.length === 0) follow('scan');
  } catch (error) {
    showText(byId('problem'), error.message);
  }
}

function drawState(state) {
  byId('work').hidden = !state.busy;
  byId('panes').inert = state.busy;
  const amount = state.total ? `${number(Math.min(state.done, state.total))} of ${number(state.total)}` : number(state.done);
  byId('phase').textContent = state.phase ? `${state.phase}: ${amount}` : 'Starting';
  if (state.total) byId('progress').value = state.done / state.total;
  else byId('progress').removeAttribute('value');
  byId('notices').replaceChildren(...state.notices.map(({level, text}) => element('p', {className: `notice ${level}`}, text)));
  if (!state.busy && state.scan !== shown?.scan) {
    shown = {...state, at: Date.now()};
    messages.show({queue: current.name, scan: state.scan}, state.snapshot);
    drawDepth();
  }
}

async function start() {
  queues = (await call('queues')).queues.map(queue => ({...queue, samples: [], countedAt: 0, failure: ''}));
  for (const queue of queues) {
    queue.tab = element('button', {onclick: () => choose(queue)}, queue.name, element('span', {className: 'badge'}));
    byId('queues').append(queue.tab);
  }
  byId('main').hidden = false;
  byId('refresh').onclick = () => follow('scan');
  byId('stop').onclick = () => follow('stop');
  byId('replay').onclick = () => confirmReplay(current, messages.selection, messages.size, follow);
  addEventListener('resize', drawDepth);
  choose(queues.find(queue => queue.name === sessionStorage.getItem('queue')) ?? queues[0]);
  queues.forEach(sample);
  setInterval(() => queues.forEach(sample), DEPTH_INTERVAL);
  setInterval(refreshAges, DEPTH_INTERVAL);
}

start().catch(showError);
