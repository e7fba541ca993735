"""GStreamer's RTSP server on loopback. Arguments: PORT PIPELINE [USER PASSWORD].

It prints its port once it listens. Port 0 takes a free one.
"""

import importlib
import sys

gi = importlib.import_module("gi")
gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
GLib, Gst, Rtsp = (
    importlib.import_module(f"gi.repository.{name}") for name in ("GLib", "Gst", "GstRtspServer")
)

Gst.init(None)
port, pipeline, *login = sys.argv[1:]
server = Rtsp.RTSPServer(address="127.0.0.1", service=port)
factory = Rtsp.RTSPMediaFactory()
factory.set_launch(f"( {pipeline} )")
# Without a pool, the server would open its UDP ports on every interface.
pool = Rtsp.RTSPAddressPool()
pool.add_range("127.0.0.1", "127.0.0.1", 20000, 29999, 0)
factory.set_address_pool(pool)

if login:
    role = "user, media.factory.access=true, media.factory.construct=true"
    factory.add_role_from_structure(Gst.Structure.new_from_string(role))
    token = Rtsp.RTSPToken()
    token.set_string("media.factory.role", "user")
    auth = Rtsp.RTSPAuth()
    auth.add_basic(Rtsp.RTSPAuth.make_basic(*login), token)
    server.set_auth(auth)

server.get_mount_points().add_factory("/camera", factory)
if server.attach(None) == 0:
    sys.exit(f"cannot listen on port {port}")
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
