#include "viewer/xdnd.h"

#include <X11/Xlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "support/eventually.h"

namespace hashlight::testing {

bool drop_uris(const std::string& display_name, unsigned long window, const std::string& uris) {
  const std::unique_ptr<Display, int (*)(Display*)> connection(XOpenDisplay(display_name.c_str()),
                                                               XCloseDisplay);
  Display* const display = connection.get();
  if (display == nullptr) return false;
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const auto source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto send = [&](const char* type, std::array<unsigned long, 5> data) {
    XEvent event{
        .xclient = {
            .type = ClientMessage, .window = window, .message_type = atom(type), .format = 32}};
    std::ranges::copy(data, event.xclient.data.l);
    XSendEvent(display, window, False, NoEventMask, &event);
  };
  const auto deliver = [&](const XSelectionRequestEvent& request) {
    XChangeProperty(display, request.requestor, request.property, request.target, 8,
                    PropModeReplace, reinterpret_cast<const unsigned char*>(uris.data()),
                    static_cast<int>(uris.size()));
    XEvent event{.xselection = {.type = SelectionNotify,
                                .requestor = request.requestor,
                                .selection = request.selection,
                                .target = request.target,
                                .property = request.property}};
    XSendEvent(display, request.requestor, False, NoEventMask, &event);
  };

  constexpr unsigned long kVersion = 5;
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {source, kVersion << 24, atom("text/uri-list")});
  send("XdndDrop", {source});
  return eventually([&] {
    for (XEvent event; XPending(display) > 0;) {
      XNextEvent(display, &event);
      if (event.type == SelectionRequest) deliver(event.xselectionrequest);
      if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) {
        return true;
      }
    }
    return false;
  });
}

}  // namespace hashlight::testing
