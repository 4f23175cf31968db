import { CircleAlert, CircleCheck, FlaskConical, type IconNode, Info, TriangleAlert } from 'lucide';
import type { Tone } from './Badge.svelte';

export const TONE_ICONS: Record<Tone, IconNode> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
  standIn: FlaskConical,
};
