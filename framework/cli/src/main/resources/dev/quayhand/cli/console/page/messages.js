// The poison messages of one scan: the causes, the list, the selection and the open message.
import {call} from './api.js';
import {showDetail} from './detail.js';
import {age, byId, count, element, number} from './dom.js';

export class Messages {
  #scope;
  #snapshot;
  #onError;
  #group = '';
  #text = '';
  #offset = 0;
  #page = {total: 0, messages: []};
  #ticked = new Set();
  #all = false;
  #open = null;
  #loads = 0;

  constructor(onError) {
    this.#onError = onError;
    let typing;
    byId('search').oninput = () => {
      clearTimeout(typing);
      // The selection goes at once, so that Replay never acts on a list that is about to change.
      this.#select(false);
      typing = setTimeout(() => this.#search(this.#group), 200);
    };
    byId('all').onchange = event => this.#select(event.target.checked);
    byId('newer').onclick = () => this.#load(this.#offset - this.#page.pageSize);
    byId('older').onclick = () => this.#load(this.#offset + this.#page.pageSize);
    addEventListener('keydown', event => this.#onKey(event));
  }

  /** Shows a scan; without one, nothing. */
  show(scope, snapshot) {
    const sameQueue = scope.queue === this.#scope?.queue;
    if (!sameQueue) byId('search').value = '';
    this.#scope = scope;
    this.#snapshot = snapshot;
    this.#open = null;
    const kept = sameQueue && snapshot?.groups.some(group => group.group === this.#group);
    this.#search(kept ? this.#group : '');
  }

  get size() {
    return this.#all ? this.#page.total : this.#ticked.size;
  }

  get selection() {
    return this.#all ? {...this.#query(), all: true} : {...this.#scope, ids: [...this.#ticked]};
  }

  #query() {
    return {...this.#scope, group: this.#group, text: this.#text};
  }

  #search(group) {
    this.#group = group;
    this.#text = byId('search').value.trim();
    this.#page = {total: 0, messages: []};
    this.#select(false);
    this.#drawGroups();
    this.#load(0);
  }

  async #load(offset) {
    const load = ++this.#loads;
    try {
      const page = this.#snapshot ? await call('messages', {...this.#query(), offset}) : this.#page;
      if (load !== this.#loads) return;
      this.#page = page;
      this.#offset = offset;
      this.#drawRows();
      await this.#openMessage((page.messages.find(message => message.id === this.#open) ?? page.messages[0])?.id);
    } catch (error) {
      this.#onError(error);
    }
  }

  async #openMessage(id) {
    this.#open = id;
    this.#rows().forEach(row => row.ariaCurrent = row.dataset.id === id);
    const message = id && await call('message', {...this.#scope, id});
    if (id === this.#open) showDetail(message);
  }

  #drawGroups() {
    const pane = byId('groups');
    const {count: total = 0, groups = [], groupCount = 0} = this.#snapshot ?? {};
    const button = (name, title, size, ...rest) => element('button',
      {className: 'group', ariaCurrent: name === this.#group, onclick: () => this.#search(name)},
      element('span', {className: 'split'}, element('b', {}, title), element('b', {}, number(size))),
      ...rest);
    const cause = group => {
      const share = element('span', {className: 'share'});
      share.style.width = `${100 * group.count / total}%`;
      return button(group.group, group.kind, group.count,
        group.pattern && element('span', {className: 'pattern'}, group.pattern),
        element('span', {className: 'quiet'}, 'first ', age(group.first), ' · last ', age(group.last)),
        share);
    };
    const hadFocus = pane.contains(document.activeElement);
    pane.replaceChildren(...(total ? [button('', 'All causes', total), ...groups.map(cause)] : []));
    if (groupCount > groups.length) {
      pane.append(element('p', {className: 'empty'}, `${count(groupCount - groups.length, 'rarer cause')} not listed`));
    }
    if (hadFocus) pane.querySelector('[aria-current=true]')?.focus();
  }

  #drawRows() {
    const {messages, total} = this.#page;
    const end = this.#offset + messages.length;
    const nothing = !this.#snapshot ? '' : this.#snapshot.count ? 'No message matches.' : 'No poison messages.';
    byId('messages').replaceChildren(
      ...(total ? messages.map(message => this.#row(message)) : [element('p', {className: 'empty'}, nothing)]));
    byId('messages').scrollTop = 0;
    byId('range').textContent = total ? `${number(this.#offset + 1)}–${number(end)}, newest first` : '';
    byId('newer').disabled = this.#offset === 0;
    byId('older').disabled = end >= total;
    this.#drawSelection();
  }

  #row(message) {
    const tick = event => {
      this.#ticked[event.target.checked ? 'add' : 'delete'](message.id);
      this.#drawSelection();
    };
    const cause = [this.#group ? '' : message.kind, message.description].filter(Boolean).join(': ');
    const row = element('div', {className: 'row'},
      element('label', {}, element('input', {type: 'checkbox', ariaLabel: `Select ${message.id}`, onchange: tick})),
      element('button', {onclick: () => this.#openMessage(message.id).catch(this.#onError)},
        element('code', {className: 'cut'}, message.preview || '(empty)'),
        element('span', {className: 'split quiet'}, element('span', {className: 'cut'}, cause), age(message.time))));
    row.dataset.id = message.id;
    return row;
  }

  #rows() {
    return [...document.querySelectorAll('.row')];
  }

  #select(all) {
    this.#all = all;
    this.#ticked.clear();
    this.#drawSelection();
  }

  #drawSelection() {
    for (const row of this.#rows()) {
      Object.assign(row.querySelector('input'), {checked: this.#all || this.#ticked.has(row.dataset.id), disabled: this.#all});
    }
    const total = this.#page.total;
    Object.assign(byId('all'), {checked: this.#all, indeterminate: this.#ticked.size > 0, disabled: total === 0});
    byId('total').textContent = total ? `Select all ${number(total)}` : 'Select all';
    byId('replay').disabled = this.size === 0;
    byId('replay').textContent = this.size ? `Replay ${count(this.size, 'message')}` : 'Replay';
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest('dialog, #search')) return;
    const rows = this.#rows();
    const at = rows.findIndex(row => row.dataset.id === this.#open);
    const step = {j: 1, k: -1}[event.key];
    if (event.key === '/') {
      event.preventDefault();
      byId('search').focus();
    } else if (event.key === 'x') {
      rows[at]?.querySelector('input').click();
    } else if (step) {
      const button = rows[at + step]?.querySelector('button');
      button?.focus();
      button?.click();
    }
  }
}
