// Shortcuts are written as CodeMirror writes them: `Mod-Shift-p`, `F10`. Mod is ⌘ on a Mac and Ctrl elsewhere.

const isMac = navigator.userAgent.includes('Mac');

const PUNCTUATION: Record<string, string> = {
  Period: '.',
  Comma: ',',
  Slash: '/',
  Backslash: '\\',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
};

/** WebKit ends a composition before the Enter that confirms it arrives; only the key code gives that one away. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

function parse(keys: string) {
  const parts = keys.split(/-(?!$)/);
  return { key: parts.pop() ?? '', modifiers: parts };
}

export function matches(keys: string, event: KeyboardEvent): boolean {
  const { key, modifiers } = parse(keys);
  const has = (name: string) => modifiers.includes(name);
  // With Option or Shift held, or a Chinese layout, `key` is another character than the one on the key cap.
  const cap = PUNCTUATION[event.code] ?? event.code.replace(/^(Key|Digit)/, '');
  const pressed = /^\w+$/.test(event.key) ? [event.key] : [event.key, cap];
  return (
    pressed.some((name) => name.toLowerCase() === key.toLowerCase()) &&
    event.ctrlKey === (has('Ctrl') || (has('Mod') && !isMac)) &&
    event.metaKey === (has('Mod') && isMac) &&
    event.altKey === has('Alt') &&
    event.shiftKey === has('Shift')
  );
}

export function formatKeys(keys: string): string {
  const { key, modifiers } = parse(keys);
  const names: Record<string, string> = isMac ? { Mod: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' } : { Mod: 'Ctrl' };
  const parts = [...modifiers.map((name) => names[name] ?? name), key.length === 1 ? key.toUpperCase() : key];
  return parts.join(isMac ? '' : '+');
}

export const hasMod = (event: MouseEvent | KeyboardEvent) => (isMac ? event.metaKey : event.ctrlKey);
