/* Pairs the issues of block requests with their completions, and stores them. */
#include "state/disk/disk-private.h"

#define SECTOR_BYTES 512

/* A flush has no place on the disk, and the sector that its events carry is arbitrary. */
#define FLUSH_SECTOR G_MAXUINT64

/* LTTng's bits for `rwbs`. Other tracers spell it in letters. */
enum
{
  RWBS_WRITE = 1 << 0,
  RWBS_DISCARD = 1 << 1,
  RWBS_READ = 1 << 2,
  RWBS_FLUSH = 1 << 8,
};

typedef struct
{
  guint device;
  guint64 sector;
  TlTime time;
  TlThreadId thread;
} Issue;

G_DEFINE_FINAL_TYPE (TlDisk, tl_disk, TL_TYPE_ANALYSIS)

typedef struct
{
  TlDisk *disk;
  guint host;
  const TlField *dev, *sector, *nr_sector, *rwbs, *error, *diskname;
} Fields;

static guint
hash_issue (gconstpointer key)
{
  const Issue *issue = key;

  return g_int64_hash (&issue->sector) + issue->device;
}

static gboolean
are_same_request (gconstpointer a, gconstpointer b)
{
  const Issue *first = a, *second = b;

  return first->device == second->device && first->sector == second->sector;
}

static guint
obtain_device (const Fields *fields, const TlEvent *event)
{
  GArray *devices = fields->disk->devices;
  TlDiskDevice device = { .host = fields->host, .number = tl_event_get_int (event, fields->dev) };

  for (guint i = 0; i < devices->len; i++)
    if (g_array_index (devices, TlDiskDevice, i).host == device.host &&
        g_array_index (devices, TlDiskDevice, i).number == device.number)
      return i;

  g_array_append_val (devices, device);
  return devices->len - 1;
}

static guint
read_rwbs (const TlEvent *event, const TlField *field)
{
  gsize length;
  const char *letters = tl_event_get_text (event, field, &length);

  if (length == 0)
    return tl_event_get_int (event, field);

  return (memchr (letters, 'W', length) ? RWBS_WRITE : 0) |
         (memchr (letters, 'D', length) ? RWBS_DISCARD : 0) |
         (memchr (letters, 'R', length) ? RWBS_READ : 0) | (letters[0] == 'F' ? RWBS_FLUSH : 0);
}

static TlDiskOperation
read_operation (const Fields *fields, const TlEvent *event)
{
  guint rwbs = read_rwbs (event, fields->rwbs);

  if (tl_event_get_int (event, fields->nr_sector) == 0)
    return rwbs & RWBS_FLUSH ? TL_DISK_FLUSH : TL_DISK_OTHER;
  if (rwbs & RWBS_DISCARD)
    return TL_DISK_OTHER;
  if (rwbs & RWBS_WRITE)
    return TL_DISK_WRITE;
  return rwbs & RWBS_READ ? TL_DISK_READ : TL_DISK_OTHER;
}

/* Returns: FALSE for an event that is no work for the device, such as the end of the empty write
 * that asked for a flush. */
static gboolean
identify_request (const Fields *fields, const TlEvent *event, TlDiskOperation operation, Issue *key)
{
  if (operation != TL_DISK_FLUSH && tl_event_get_int (event, fields->nr_sector) == 0)
    return FALSE;

  *key = (Issue){
    .device = obtain_device (fields, event),
    .sector = operation == TL_DISK_FLUSH ? FLUSH_SECTOR
                                         : (guint64) tl_event_get_int (event, fields->sector),
  };
  return TRUE;
}

static TlHookResult
on_issue (const TlEvent *event, gpointer data)
{
  const Fields *fields = data;
  const TlThread *thread = tl_kernel_state_get_event_thread (fields->disk->state, event);
  Issue issue;

  if (identify_request (fields, event, read_operation (fields, event), &issue))
    {
      issue.time = event->time;
      issue.thread = thread ? thread->identity.id : TL_THREAD_NONE;
      g_hash_table_add (fields->disk->in_flight, g_memdup2 (&issue, sizeof issue));
    }

  return TL_HOOK_CONTINUE;
}

static void
put_request (TlDisk *self, const TlDiskRequest *request)
{
  GByteArray *out = self->open_page;
  gboolean was_issued = request->range.begin != TL_TIME_NONE;

  if (out->len == 0)
    self->open_range.begin = request->range.end;
  self->open_range.end = request->range.end + 1;

  tl_bytes_put_uint (out, request->range.end - self->open_range.begin);
  tl_bytes_put_int (out, was_issued ? tl_range_length (request->range) : -1);
  tl_bytes_put_uint (out, request->bytes / SECTOR_BYTES);
  tl_bytes_put_int (out, request->error);
  tl_bytes_put_uint (out, request->device * TL_DISK_N_OPERATIONS + request->operation);
  tl_bytes_put_uint (out, request->thread);
  tl_bytes_put_uint (out, request->cpu);
}

gboolean
tl_disk_take_request (TlByteReader *reader, TlTime origin, TlDiskRequest *request)
{
  request->range.end = origin + (TlTime) tl_bytes_take_uint (reader);

  TlTime duration = tl_bytes_take_int (reader);

  request->range.begin = duration < 0 ? TL_TIME_NONE : request->range.end - duration;
  request->bytes = tl_bytes_take_uint (reader) * SECTOR_BYTES;
  request->error = tl_bytes_take_int (reader);

  guint64 target = tl_bytes_take_uint (reader);

  request->device = target / TL_DISK_N_OPERATIONS;
  request->operation = target % TL_DISK_N_OPERATIONS;
  request->thread = tl_bytes_take_uint (reader);
  request->cpu = tl_bytes_take_uint (reader);
  return !reader->failed;
}

static TlHookResult
on_complete (const TlEvent *event, gpointer data)
{
  const Fields *fields = data;
  TlDisk *self = fields->disk;
  TlDiskOperation operation = read_operation (fields, event);
  Issue key;

  if (!identify_request (fields, event, operation, &key))
    return TL_HOOK_CONTINUE;

  const Issue *issue = g_hash_table_lookup (self->in_flight, &key);
  const TlCpu *cpu = tl_kernel_state_get_event_cpu (self->state, event);
  gboolean moves_data = operation == TL_DISK_READ || operation == TL_DISK_WRITE;
  TlDiskRequest request = {
    .range = { issue ? issue->time : TL_TIME_NONE, event->time },
    .bytes = moves_data
                 ? (guint64) (guint32) tl_event_get_int (event, fields->nr_sector) * SECTOR_BYTES
                 : 0,
    .error = fields->error ? tl_event_get_int (event, fields->error) : 0,
    .device = key.device,
    .operation = operation,
    .thread = issue ? issue->thread : TL_THREAD_NONE,
    .cpu = cpu ? cpu->id : TL_CPU_ID_NONE,
  };

  put_request (self, &request);
  g_array_index (self->devices, TlDiskDevice, key.device).n_requests++;
  g_hash_table_remove (self->in_flight, &key);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_device_dump (const TlEvent *event, gpointer data)
{
  const Fields *fields = data;
  guint device = obtain_device (fields, event);
  gsize length;
  const char *name = tl_event_get_text (event, fields->diskname, &length);

  g_array_index (fields->disk->devices, TlDiskDevice, device).name =
      tl_string_table_intern (tl_kernel_state_get_strings (fields->disk->state), name, length);
  return TL_HOOK_CONTINUE;
}

/* A completion may be among the lost events, and a later one must not be paired with its issue. */
static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer data)
{
  if (g_strcmp0 (tl_trace_get_env (tracefile->trace, "domain"), "ust") != 0)
    g_hash_table_remove_all (TL_DISK (data)->in_flight);
}

static const TlField *
find_field (const TlEventClass *klass, const char *name)
{
  return tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, name);
}

static TlEventHook
choose_hook (const char *name, const Fields *fields)
{
  gboolean has_request = fields->dev && fields->sector && fields->nr_sector && fields->rwbs;

  if (g_str_has_prefix (name, "block:"))
    name += strlen ("block:");

  if (has_request && g_str_equal (name, "block_rq_issue"))
    return on_issue;
  if (has_request && g_str_equal (name, "block_rq_complete"))
    return on_complete;
  if (fields->dev && fields->diskname && g_str_equal (name, "lttng_statedump_block_device"))
    return on_device_dump;
  return NULL;
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  TlDisk *self = data;
  Fields fields = {
    .disk = self,
    .host = tl_kernel_state_get_trace_host (self->state, klass->trace),
    .dev = find_field (klass, "dev"),
    .sector = find_field (klass, "sector"),
    .nr_sector = find_field (klass, "nr_sector"),
    .rwbs = find_field (klass, "rwbs"),
    .error = find_field (klass, "error"),
    .diskname = find_field (klass, "diskname"),
  };
  TlEventHook hook = choose_hook (klass->name, &fields);

  if (fields.error == NULL)
    fields.error = find_field (klass, "errors"); /* Before Linux 4.12. */

  if (hook != NULL)
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_AFTER_STATE, hook,
                                        g_memdup2 (&fields, sizeof fields), g_free);
}

static void
tl_disk_subscribe (TlAnalysis *analysis, TlTracesetContext *context, TlKernelState *state)
{
  TL_DISK (analysis)->state = state;
  tl_traceset_context_add_class_hook (context, on_class, analysis, NULL);
  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_DEFAULT, on_loss, analysis, NULL);
}

static void
tl_disk_end_segment (TlAnalysis *analysis, guint index, TlTime end)
{
  TlDisk *self = TL_DISK (analysis);

  if (self->open_page->len == 0)
    return;

  TlBlockFile *blocks = tl_model_get_blocks (tl_disk_get_model (self));
  TlDiskPage page = { self->open_range, tl_long_block_store (blocks, self->open_page) };

  g_array_append_val (self->pages, page);
  g_byte_array_set_size (self->open_page, 0);
}

static void
tl_disk_write (TlAnalysis *analysis, GByteArray *out)
{
  tl_bytes_put_array (out, TL_DISK (analysis)->devices);
  tl_bytes_put_array (out, TL_DISK (analysis)->pages);
}

static void
tl_disk_read (TlAnalysis *analysis, TlByteReader *reader)
{
  tl_bytes_take_array (reader, TL_DISK (analysis)->devices);
  tl_bytes_take_array (reader, TL_DISK (analysis)->pages);
}

static void
tl_disk_finalize (GObject *object)
{
  TlDisk *self = TL_DISK (object);

  g_array_unref (self->devices);
  g_array_unref (self->pages);
  g_hash_table_unref (self->in_flight);
  g_byte_array_unref (self->open_page);
  G_OBJECT_CLASS (tl_disk_parent_class)->finalize (object);
}

static void
tl_disk_class_init (TlDiskClass *klass)
{
  TlAnalysisClass *analysis_class = TL_ANALYSIS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_disk_finalize;
  analysis_class->subscribe = tl_disk_subscribe;
  analysis_class->end_segment = tl_disk_end_segment;
  analysis_class->write = tl_disk_write;
  analysis_class->read = tl_disk_read;
}

static void
tl_disk_init (TlDisk *self)
{
  self->devices = g_array_new (FALSE, FALSE, sizeof (TlDiskDevice));
  self->pages = g_array_new (FALSE, FALSE, sizeof (TlDiskPage));
  self->in_flight = g_hash_table_new_full (hash_issue, are_same_request, g_free, NULL);
  self->open_page = g_byte_array_new ();
}
