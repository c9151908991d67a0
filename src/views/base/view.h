/* The base of every view: its content, and a toolbar made from tables of commands.
 *
 * A view is a subtype and a TlViewInfo, named in view-list.h. It is made when it is first shown,
 * and keeps one document for its life. It builds its content in GObject's constructed(), after
 * chaining up. It connects to the document and the axis with g_signal_connect_object(). */
#pragma once

#include "views/base/document.h"

#include <gtk/gtk.h>

#define TL_TYPE_VIEW (tl_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (TlView, tl_view, TL, VIEW, GtkBox)

typedef enum
{
  TL_COMMAND_STARTS_GROUP = 1 << 0, /* A separator comes before it. */
  TL_COMMAND_IN_MENU = 1 << 1,      /* In the toolbar's menu, without a button of its own. */
  TL_COMMAND_STARTS_ON = 1 << 2,    /* For a toggle. */
  TL_COMMAND_IN_CONTEXT = 1 << 3,   /* Among the few at the top of the context menu. */
  TL_COMMAND_LEADS = 1 << 4,        /* First in the toolbar and in the context menu. */
} TlCommandFlags;

/* The action "view.NAME", its button or menu entry, its keys and its line in the shortcuts window.
 * Mark the label and the tooltip with N_(). A table ends with an empty entry. */
typedef struct
{
  const char *name;
  const char *icon; /* Without one, the button shows the label. */
  const char *label;
  const char *tooltip; /* The label if NULL. The first key is added to it. */
  const char *keys;    /* Nullable: "plus w <Control>equal". Text entries get them first. */
  void (*activate) (TlView *view);
  void (*toggle) (TlView *view, gboolean is_on); /* Instead of @activate. */
  TlCommandFlags flags;
  const char *submenu; /* Nullable. Adjacent commands with the same one share it. */

  /* Instead of @activate, for commands that differ only in @argument. */
  void (*activate_with) (TlView *view, int argument);
  int argument;
} TlCommand;

typedef enum
{
  TL_VIEW_TIMELINE, /* It follows the document's axis. */
  TL_VIEW_ANALYSIS,
  TL_VIEW_BOTTOM, /* In the pane below those two kinds. */
  TL_VIEW_SIDE,   /* The pane at the right. */
} TlViewKind;

#define TL_VIEW_MAX_COMMAND_TABLES 4

typedef struct
{
  const char *id;      /* "control-flow" */
  const char *title;   /* This and @summary are marked with N_(). */
  const char *summary; /* One line on what it answers, for its tab's tooltip. */
  TlViewKind kind;
  GType (*get_type) (void);
  const TlCommand *commands[TL_VIEW_MAX_COMMAND_TABLES];

  const TlCommand *in_menu; /* Optional: one of those tables, for which the toolbar has no room. */

  /* Optional: the events that its empty page offers to record, as "sched_switch,block_rq_*". */
  const char *events;

  /* Optional, and quick. If it returns FALSE for a trace, the view comes last in its group's
   * menu, and a tab with only such views is hidden. */
  gboolean (*has_data) (TlModel *model);
  /* Optional, and quick: whether it is the best view to open this trace on. */
  gboolean (*opens_first) (TlModel *model);
} TlViewInfo;

typedef enum
{
  TL_CHANGE_MODEL = 1 << 0,     /* It has grown, or finished loading. */
  TL_CHANGE_RANGE = 1 << 1,     /* The visible one. */
  TL_CHANGE_SELECTION = 1 << 2, /* T1 and T2. */
  TL_CHANGE_THREAD = 1 << 3,
  TL_CHANGE_FILTER = 1 << 4,
  TL_CHANGE_TIME_STYLE = 1 << 5,
  TL_CHANGE_BOOKMARKS = 1 << 6,
  TL_CHANGE_DETAILS = 1 << 7,
  TL_CHANGE_ALL = (1 << 8) - 1,
} TlChanges;

/* Both functions are optional. */
struct _TlViewClass
{
  GtkBoxClass parent_class;

  /* Updates the view for @changes; the first call has all of them. Changes accumulate until the
   * main loop is about to draw, and for as long as the view is hidden. */
  void (*refresh) (TlView *self, TlChanges changes);

  /* Scrolls to @target, which the document has already selected. The view has been refreshed. */
  void (*reveal) (TlView *self, const TlTarget *target);
};

/* Returns: (transfer floating) */
TlView *tl_view_new (const TlViewInfo *info, TlDocument *document);

const TlViewInfo *tl_view_get_info (TlView *self);
TlDocument *tl_view_get_document (TlView *self);
TlModel *tl_view_get_model (TlView *self);
TlAxis *tl_view_get_axis (TlView *self);

/* Has it refreshed even while it is hidden. Turn that off before it is destroyed. */
void tl_view_keep_fresh (TlView *self, gboolean stays_fresh);

void tl_view_reveal (TlView *self, const TlTarget *target);

/* Moves the toolbar from above the content into @container. It is still destroyed with the view. */
void tl_view_move_toolbar (TlView *self, GtkContainer *container);
GtkWidget *tl_view_get_toolbar (TlView *self);

/* Runs the command that has this key, if any. */
gboolean tl_view_activate_key (TlView *self, const GdkEventKey *event);

/* For subtypes. The widgets that they hand over are shown with all their children. */

void tl_view_set_content (TlView *self, GtkWidget *content);

/* Queues a refresh for @changes, as if the document had announced them. */
void tl_view_queue_refresh (TlView *self, TlChanges changes);

/* Adds a widget, such as a search entry or a combo box, before the toolbar's buttons
 * (GTK_PACK_START) or at its far end. @name is its accessible name and tooltip. */
void tl_view_add_tool (TlView *self, GtkWidget *widget, const char *name, GtkPackType side);

void tl_view_set_command_enabled (TlView *self, const char *name, gboolean is_enabled);
gboolean tl_view_get_toggle (TlView *self, const char *name);
/* Calls the command's toggle function if that changes it. */
void tl_view_set_toggle (TlView *self, const char *name, gboolean is_on);

/* Replaces the content with a page that says what is missing and, unless @command is NULL, how to
 * record it; or, for as long as the document loads, that nothing has been found yet.
 *
 *   tl_view_show_empty (view, _("No disk requests"), _("This view needs the block_rq_* events."),
 *                       "lttng enable-event --kernel 'block_rq_*'");
 */
void tl_view_show_empty (TlView *self, const char *title, const char *explanation,
                         const char *command);
void tl_view_show_content (TlView *self);

/* The toolbar shows a spinner while the view has been held more often than released. */
void tl_view_hold_busy (TlView *self);
void tl_view_release_busy (TlView *self);
/* Whether it is held, or about to be refreshed. */
gboolean tl_view_is_busy (TlView *self);

/* The selected range if it has a length, or else TL_RANGE_ALL. */
TlRange tl_view_get_scope (TlView *self);

/* The views, in the order of their tabs, up to a NULL. */
const TlViewInfo *const *tl_view_list (void);

/* Returns: (nullable): the untranslated title of the tab that the view shares with its neighbours
 * in that list. */
const char *tl_view_get_group (const TlViewInfo *info);
