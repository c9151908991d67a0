<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="tracelight">
  <!-- The values are those of TlTimeStyle. -->
  <enum id="org.tracelight.Tracelight.TimeStyle">
    <value nick="local" value="0"/>
    <value nick="utc" value="1"/>
    <value nick="relative" value="2"/>
  </enum>

  <schema id="org.tracelight.Tracelight" path="/org/tracelight/Tracelight/">
    <key name="format-version" type="u">
      <default>0</default>
      <summary>The version of the format of these settings, or 0 before the first start</summary>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="desktop"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'desktop'</default>
      <summary>Light, dark, or as the desktop prefers</summary>
    </key>
    <key name="time-style" enum="org.tracelight.Tracelight.TimeStyle">
      <default>'local'</default>
      <summary>Times as wall clock, as UTC, or from the start of the trace</summary>
    </key>
    <key name="recent-traces" type="aa(ayx)">
      <default>[]</default>
      <summary>The tracesets opened last, each as paths with time offsets</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>false</default>
      <summary>Whether the sidebar is shown beside a trace while no host is connected</summary>
    </key>
    <key name="show-bottom-pane" type="b">
      <default>false</default>
      <summary>Whether a new trace opens with the bottom pane open</summary>
    </key>
    <key name="show-details" type="b">
      <default>true</default>
      <summary>Whether the Details pane is shown</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1440, 900)</default>
      <summary>The width and height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
  </schema>
</schemalist>
