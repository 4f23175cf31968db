import { MediaQuery } from 'svelte/reactivity';
import type { Lang, Msg } from '../api/types';
import { Failure } from './ipc';
import { remembered } from './remembered.svelte';

export type Theme = 'system' | 'light' | 'dark';

const lang = remembered<Lang>('lang', navigator.language.startsWith('zh') ? 'zh' : 'en');
const theme = remembered<Theme>('theme', 'system');
const systemIsDark = new MediaQuery('prefers-color-scheme: dark');

export const appearance = {
  get lang() {
    return lang.value;
  },
  set lang(value: Lang) {
    lang.value = value;
  },
  get theme() {
    return theme.value;
  },
  set theme(value: Theme) {
    theme.value = value;
  },
  get dark() {
    return theme.value === 'system' ? systemIsDark.current : theme.value === 'dark';
  },
};

/** Both wordings stay side by side, where they are used. */
export const t = (zh: string, en: string) => (lang.value === 'zh' ? zh : en);

export const say = (message: Msg) => message[lang.value];

/** The text to show for anything caught. */
export function describe(error: unknown): string {
  if (error instanceof Failure) return say(error.fault.message);
  return error instanceof Error ? error.message : String(error);
}
