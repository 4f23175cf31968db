import {
  AppWindow,
  CornerDownRight,
  Database,
  Footprints,
  Globe,
  type IconNode,
  Library,
  MessageSquare,
  Signpost,
  Variable,
  Workflow,
  Wrench,
  Zap,
} from 'lucide';
import type { OutlineKind } from '../api/types';

const style = (icon: IconNode, token: string) => ({ icon, color: `var(--${token})` });

export const OUTLINE_STYLES: Record<OutlineKind, ReturnType<typeof style>> = {
  mode: style(Workflow, 'accent'),
  router: style(Signpost, 'accent'),
  common: style(Library, 'gray'),
  step: style(Footprints, 'blue'),
  prompt: style(MessageSquare, 'gray'),
  api: style(Globe, 'orange'),
  tool: style(Wrench, 'orange'),
  sql: style(Database, 'green'),
  action: style(Zap, 'yellow'),
  param: style(Variable, 'teal'),
  html: style(AppWindow, 'pink'),
  route: style(CornerDownRight, 'gray'),
};
