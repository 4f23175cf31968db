// The messages between the window and its sandboxed frame.
import type { Bubble } from '../api/types';

export interface FrameUpdate {
  bubbles: Bubble[];
  stylesheet: string;
  lang: 'zh' | 'en';
  dark: boolean;
  /** Large type, and replies that appear at reading speed. */
  presenting: boolean;
}

/** A handler of a snippet, by their indices. */
export type HandlerRef = { bubble: number; handler: number } | null;

export type FrameEvent =
  | { kind: 'send'; text: string }
  | { kind: 'call'; name: string; args: string[] }
  | { kind: 'error'; message: string; source: HandlerRef }
  /** A snippet tried to send with no click, or to send the chat's own text. */
  | { kind: 'refused'; source: HandlerRef }
  | { kind: 'key'; key: KeyboardEventInit }
  /** Everything that was given has been shown. */
  | { kind: 'settled' };

/** What an exported demo holds, as `preview::offline::Demo` writes it. */
export interface Demo {
  lang: 'zh' | 'en';
  modes: { title: string; opening: Bubble[]; chats: DemoTurn[][] }[];
}

export interface DemoTurn {
  message: string;
  bubbles: Bubble[];
}
