<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tracelight/Tracelight">
    <file>ui/activity.ui</file>
    <file>ui/base-chooser.ui</file>
    <file>ui/bookmarks.ui</file>
    <file>ui/buffer-dialog.ui</file>
    <file>ui/call-bar.ui</file>
    <file>ui/call-filter.ui</file>
    <file>ui/check-list.ui</file>
    <file>ui/completions.ui</file>
    <file>ui/control-panel.ui</file>
    <file>ui/details.ui</file>
    <file>ui/empty-page.ui</file>
    <file>ui/field-dialog.ui</file>
    <file>ui/finding-card.ui</file>
    <file>ui/finding-cards.ui</file>
    <file>ui/finding.ui</file>
    <file>ui/findings.ui</file>
    <file>ui/flame-graph-tools.ui</file>
    <file>ui/form.ui</file>
    <file>ui/functions-tools.ui</file>
    <file>ui/groups-pane.ui</file>
    <file>ui/groups-tools.ui</file>
    <file>ui/host-key-dialog.ui</file>
    <file>ui/inspector.ui</file>
    <file>ui/join-dialog.ui</file>
    <file>ui/join-row.ui</file>
    <file>ui/latency-tools.ui</file>
    <file>ui/outlier-cause.ui</file>
    <file>ui/outlier-heading.ui</file>
    <file>ui/outliers.ui</file>
    <file>ui/legend.ui</file>
    <file>ui/log-window.ui</file>
    <file>ui/menus.ui</file>
    <file>ui/notice.ui</file>
    <file>ui/opening.ui</file>
    <file>ui/plot-chooser.ui</file>
    <file>ui/preferences.ui</file>
    <file>ui/prompt.ui</file>
    <file>ui/query-progress.ui</file>
    <file>ui/query-sidebar.ui</file>
    <file>ui/query.ui</file>
    <file>ui/recent-row.ui</file>
    <file>ui/record-button.ui</file>
    <file>ui/rows-dialog-row.ui</file>
    <file>ui/rows-dialog.ui</file>
    <file>ui/search-box.ui</file>
    <file>ui/share-dialog.ui</file>
    <file>ui/span-dialog.ui</file>
    <file>ui/span-tools.ui</file>
    <file>ui/shortcuts.ui</file>
    <file>ui/statistics.ui</file>
    <file>ui/status-line.ui</file>
    <file>ui/style.css</file>
    <file>ui/thread-chooser.ui</file>
    <file>ui/time-bar.ui</file>
    <file>ui/trace-list.ui</file>
    <file>ui/trace-page.ui</file>
    <file>ui/trace-row.ui</file>
    <file>ui/view-pane.ui</file>
    <file>ui/view-tab.ui</file>
    <file>ui/view.ui</file>
    <file>ui/virtual-table.ui</file>
    <file>ui/welcome.ui</file>
    <file>ui/window.ui</file>
    <file>ui/workspace.ui</file>
    <file alias="icons/scalable/apps/org.tracelight.Tracelight.svg">icons/org.tracelight.Tracelight.svg</file>
  </gresource>
  <gresource prefix="/org/tracelight/Tracelight/icons/scalable">
    <file alias="actions/tl-add-host-symbolic.svg">icons/actions/tl-add-host-symbolic.svg</file>
    <file alias="actions/tl-arrows-symbolic.svg">icons/actions/tl-arrows-symbolic.svg</file>
    <file alias="actions/tl-bookmark-symbolic.svg">icons/actions/tl-bookmark-symbolic.svg</file>
    <file alias="actions/tl-filter-symbolic.svg">icons/actions/tl-filter-symbolic.svg</file>
    <file alias="actions/tl-follow-backward-symbolic.svg">icons/actions/tl-follow-backward-symbolic.svg</file>
    <file alias="actions/tl-follow-forward-symbolic.svg">icons/actions/tl-follow-forward-symbolic.svg</file>
    <file alias="actions/tl-gauge-symbolic.svg">icons/actions/tl-gauge-symbolic.svg</file>
    <file alias="actions/tl-go-to-time-symbolic.svg">icons/actions/tl-go-to-time-symbolic.svg</file>
    <file alias="actions/tl-legend-symbolic.svg">icons/actions/tl-legend-symbolic.svg</file>
    <file alias="actions/tl-next-event-symbolic.svg">icons/actions/tl-next-event-symbolic.svg</file>
    <file alias="actions/tl-next-state-symbolic.svg">icons/actions/tl-next-state-symbolic.svg</file>
    <file alias="actions/tl-previous-event-symbolic.svg">icons/actions/tl-previous-event-symbolic.svg</file>
    <file alias="actions/tl-previous-state-symbolic.svg">icons/actions/tl-previous-state-symbolic.svg</file>
    <file alias="actions/tl-side-by-side-symbolic.svg">icons/actions/tl-side-by-side-symbolic.svg</file>
    <file alias="actions/tl-sidebar-symbolic.svg">icons/actions/tl-sidebar-symbolic.svg</file>
    <file alias="actions/tl-details-symbolic.svg">icons/actions/tl-details-symbolic.svg</file>
  </gresource>
</gresources>
