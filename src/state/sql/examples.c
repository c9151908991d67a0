#include "state/sql/examples.h"

#include <glib/gi18n.h>

const TlSqlExample tl_sql_examples[] = {
  { N_ ("Events by name"), "SELECT name, count(*) AS events, min(time_ns) AS first_at_ns\n"
                           "FROM events\n"
                           "GROUP BY name ORDER BY events DESC" },
  { N_ ("Events in the selection"), "SELECT time_ns, cpu, thread, name, fields\n"
                                    "FROM events\n"
                                    "WHERE time_ns >= :begin AND time_ns < :end\n"
                                    "LIMIT 1000" },
  { N_ ("Context switches over time"),
    "WITH RECURSIVE steps (at_ns, step) AS (\n"
    "  SELECT :begin, (:end - :begin) / 100 + 1\n"
    "  UNION ALL SELECT at_ns + step, step FROM steps WHERE at_ns + step < :end)\n"
    "SELECT at_ns, (SELECT count(*) FROM events WHERE name GLOB '*sched_switch'\n"
    "               AND time_ns >= at_ns AND time_ns < at_ns + step) AS switches\n"
    "FROM steps" },
  { N_ ("The slowest system calls"), "SELECT name, thread, start_ns, duration_ns, ret\n"
                                     "FROM syscalls\n"
                                     "ORDER BY duration_ns DESC LIMIT 50" },
  { N_ ("Percentiles of system calls"),
    "SELECT name, count(*) AS calls, median(duration_ns) AS median_ns,\n"
    "       percentile(duration_ns, 99) AS p99_ns, max(duration_ns) AS max_ns\n"
    "FROM syscalls\n"
    "GROUP BY name ORDER BY p99_ns DESC" },
  { N_ ("System calls that fail"), "SELECT thread, name, errno, count(*) AS failures\n"
                                   "FROM syscalls\n"
                                   "WHERE errno IS NOT NULL\n"
                                   "GROUP BY thread, name, errno ORDER BY failures DESC" },
  { N_ ("The most opened files"), "SELECT fields ->> 'filename' AS file, count(*) AS opens\n"
                                  "FROM events\n"
                                  "WHERE name LIKE 'syscall_entry_open%'\n"
                                  "GROUP BY file ORDER BY opens DESC" },
  { N_ ("Bytes written so far"),
    "SELECT end_ns AS time_ns, sum(ret) OVER (ORDER BY end_ns) AS bytes\n"
    "FROM syscalls\n"
    "WHERE name IN ('write', 'pwrite64', 'writev') AND ret > 0" },
  { N_ ("The longest waits for a CPU"), "SELECT thread, cpu, start_ns, duration_ns, state\n"
                                        "FROM thread_states\n"
                                        "WHERE state IN ('wait_cpu', 'preempted')\n"
                                        "ORDER BY duration_ns DESC LIMIT 50" },
  { N_ ("Where each thread's time went"),
    "SELECT thread, state,\n"
    "       sum(overlap(start_ns, end_ns, :begin, :end)) AS total_ns\n"
    "FROM thread_states\n"
    "WHERE start_ns < :end AND end_ns > :begin AND state NOT IN ('blocked', 'unknown')\n"
    "GROUP BY thread, state ORDER BY total_ns DESC" },
  { N_ ("Who wakes whom"), "SELECT comm AS waker, fields ->> 'comm' AS woken, count(*) AS wakeups\n"
                           "FROM events\n"
                           "WHERE name GLOB '*sched_waking'\n"
                           "GROUP BY waker, woken ORDER BY wakeups DESC" },
  { N_ ("The slowest function calls"), "SELECT function, thread, start_ns, duration_ns, self_ns\n"
                                       "FROM calls\n"
                                       "WHERE depth > 0\n"
                                       "ORDER BY duration_ns DESC LIMIT 50" },
  { N_ ("Thread states within each function"),
    "SELECT c.function, s.state,\n"
    "       sum(overlap(c.start_ns, c.end_ns, s.start_ns, s.end_ns)) AS total_ns\n"
    "FROM calls c JOIN thread_states s\n"
    "  ON s.thread = c.thread AND s.start_ns < c.end_ns AND s.end_ns > c.start_ns\n"
    "GROUP BY c.function, s.state ORDER BY total_ns DESC" },
  { NULL },
};
