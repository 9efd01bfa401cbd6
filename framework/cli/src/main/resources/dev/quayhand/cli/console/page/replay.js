import {call} from './api.js';
import {byId, count, showText} from './dom.js';

/** Asks before a replay, starts it, and then calls onStarted. */
export function confirmReplay(queue, selection, size, onStarted) {
  const dialog = byId('confirm');
  const form = byId('form');
  form.reset();
  byId('question').textContent = `Replay ${count(size, 'message')}${queue.topic ? '' : ` to ${queue.name}`}?`;
  byId('subscription').hidden = !queue.topic;
  byId('topic').textContent = `Or to ${queue.topic}, so every matching subscription gets them again`;
  showText(byId('refused'), '');
  form.oninput = () => {
    byId('go').disabled = Boolean(queue.topic) && byId('fan-out').checked === Boolean(byId('to').value.trim());
  };
  form.oninput();
  form.onsubmit = async event => {
    event.preventDefault();
    try {
      await call('replay', {
        ...selection,
        rate: byId('rate').valueAsNumber || null,
        to: byId('to').value.trim(),
        fanOut: byId('fan-out').checked,
      });
      dialog.close();
      onStarted();
    } catch (error) {
      showText(byId('refused'), error.message);
    }
  };
  byId('cancel').onclick = () => dialog.close();
  dialog.showModal();
}
