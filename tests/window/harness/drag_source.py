"""A small window in the corner of the screen from which a file can be dragged, as from a file manager."""

import ctypes
import pathlib
import sys

gtk = ctypes.CDLL("libgtk-3.so.0")
POINTER = ctypes.c_void_p
POPUP, FIRST_BUTTON, COPY = 1, 1 << 8, 1 << 1
uris = (ctypes.c_char_p * 2)(pathlib.Path(sys.argv[1]).as_uri().encode(), None)


@ctypes.CFUNCTYPE(None, POINTER, POINTER, POINTER)
def give(_widget, _context, selection):
    gtk.gtk_selection_data_set_uris(POINTER(selection), uris)
    print("given", flush=True)


@ctypes.CFUNCTYPE(None)
def shown():
    print("shown", flush=True)


gtk.gtk_init(None, None)
gtk.gtk_window_new.restype = POINTER
window = POINTER(gtk.gtk_window_new(POPUP))
gtk.gtk_window_set_default_size(window, 60, 60)
gtk.gtk_drag_source_set(window, FIRST_BUTTON, None, 0, COPY)
gtk.gtk_drag_source_add_uri_targets(window)
for signal, handler in [(b"drag-data-get", give), (b"draw", shown), (b"drag-end", gtk.gtk_main_quit)]:
    gtk.g_signal_connect_data(window, signal, handler, None, None, 0)
gtk.gtk_widget_show_all(window)
gtk.gtk_main()
