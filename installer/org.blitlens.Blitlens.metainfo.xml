<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.blitlens.Blitlens</id>
  <name>Blitlens</name>
  <summary>See where every frame's bytes travel</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Blitlens authors</developer_name>
  <description>
    <p>
      Blitlens is a video viewer for computer-vision and video engineers. It plays a file through
      CUDA, OpenCL or CPU filters into an OpenGL texture, and tells you what each stage cost.
    </p>
    <ul>
      <li>Switch transfer strategy during playback, or benchmark and verify every strategy</li>
      <li>Step forwards or backwards to an exact frame, and inspect its pixels</li>
      <li>Chain filters, or write a kernel and see the result each time you save it</li>
      <li>Export the result, or use the same strategies in your own program through the library</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.blitlens.Blitlens.desktop</launchable>
  <provides>
    <binary>blitlens</binary>
    <library>libblitlens-core.so.0</library>
    <library>libblitlens-widgets.so.0</library>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
