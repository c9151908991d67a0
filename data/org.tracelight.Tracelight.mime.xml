<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ctf-metadata">
    <comment>CTF trace metadata</comment>
    <magic>
      <match type="little32" offset="0" value="0x75d11d57"/>
      <match type="big32" offset="0" value="0x75d11d57"/>
      <match type="string" offset="0" value="/* CTF 1.8"/>
      <match type="string" offset="0" value="\x1e{">
        <match type="string" offset="2:256" value="&quot;preamble&quot;"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="text/x-ftrace">
    <comment>ftrace text</comment>
    <sub-class-of type="text/plain"/>
    <magic>
      <match type="string" offset="0" value="# tracer: "/>
    </magic>
  </mime-type>
  <mime-type type="application/x-trace-cmd">
    <comment>trace-cmd recording</comment>
    <glob pattern="trace.dat"/>
    <magic>
      <match type="string" offset="0" value="\x17\x08\x44tracing"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-tracelight-share">
    <comment>Shared part of a trace</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.tracelight"/>
    <magic priority="70">
      <match type="string" offset="0" value="PK\003\004">
        <match type="string" offset="30" value="tracelight-share"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
