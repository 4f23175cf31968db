// Each area registers its panes, actions and bar items when it is imported.
import './app/builtins';
import './files';
import './editor';
import './chat';
import './data';
import './debug';
import './deploy';
import './help';
import './map';
import './preview';
import './query';
import './runs';
import './settings';
import './snapshot';
import './suites';
import './tags';
