-- Runs a batch of any ops but appends. `Store` in ../store.py says what each one promises.
-- ARGV[1] is MessagePack: {latest room format, grace_ms, lease_ms, the time, channel suffix, replicas, ops}.
-- An op is {name, bucket prefix, room or table, ...}.
local ROOM_FORMAT, GRACE, LEASE, now, CHANNEL_SUFFIX, _, batch = unpack(cmsgpack.unpack(ARGV[1]))
local call, try = redis.call, redis.pcall

local ops = {}

-- Wraps an op on a room that must exist. It gets the room's key and its journal's head.
local function on_room(op)
  return function(bucket, room, ...)
    local key = bucket .. 'room:' .. room
    local head = call('HMGET', key, 'format', 'seq', 'id')
    if not head[1] then return '!gone' end
    local format = tonumber(head[1])
    if format > ROOM_FORMAT then return '!newer' end
    return op({key = key, due = bucket .. 'due', name = room, format = format,
      seq = tonumber(head[2]), id = head[3]}, ...)
  end
end

local function holds(room, seq, id)
  local found = call('XRANGE', room.key .. ':journal', seq, seq)[1]
  return found ~= nil and found[2][2] == id
end

local function number_field(room, name)
  return tonumber(call('HGET', room.key, name) or 0)
end

-- `own` is how many of the listeners are the sender, which needs no hint.
-- An access list may forbid hints. That must not fail an op whose writes are already done, so errors are ignored.
local function hint(room, own, news)
  local channel = room.key .. CHANNEL_SUFFIX
  if (try('PUBSUB', 'SHARDNUMSUB', channel)[2] or 0) > own then try('SPUBLISH', channel, cmsgpack.pack(news)) end
end

-- These two serve ../replicated.py. WAIT covers all that came before a connection's last write, which `touch` makes.
ops.touch = on_room(function(room)
  return call('HSET', room.key, 'id', room.id)
end)

ops.hint = on_room(function(room, entry, own)
  hint(room, own, entry)
  return 1
end)

ops.signal = on_room(function(room, signal, own)
  hint(room, own, signal)
  return 1
end)

local function read(room, after, limit)
  local entries = {}
  for place, found in ipairs(call('XRANGE', room.key .. ':journal', after + 1, '+', 'COUNT', limit)) do
    local values = found[2]
    entries[place] = {tonumber(string.match(found[1], '%d+')), values[2], values[4], tonumber(values[6]), values[8]}
  end
  return {room.seq, room.id, entries}
end

ops.read = on_room(read)

-- States have a key of their own, so that the hash that every append touches stays small.
ops.checkpoint = on_room(function(room, oldest)
  local states = room.key .. ':states'
  local state = not oldest and call('HGET', states, 'latest') or call('HGET', states, 'oldest')
  return {number_field(room, 'archived_seq'), state or ''}
end)

ops.save_checkpoint = on_room(function(room, seq, id, state)
  if seq <= number_field(room, 'checkpoint_seq') or not holds(room, seq, id) then return 0 end
  call('HSET', room.key .. ':states', 'latest', state)
  call('HSET', room.key, 'checkpoint_seq', seq)
  return 1
end)

ops.archive = on_room(function(room, seq, id, state, replays, keep, since)
  local archived_seq = number_field(room, 'archived_seq')
  if archived_seq < since or not holds(room, seq, id) then return 0 end
  if seq <= archived_seq then return 1 end
  local stored, bytes = room.key .. ':replays', number_field(room, 'replay_bytes')
  local first = math.max(1, number_field(room, 'first_replay'))
  for _, replay in ipairs(replays) do
    if call('HSETNX', stored, replay[1], replay[2]) == 1 then bytes = bytes + #replay[2] end
  end
  while bytes > keep and call('EXISTS', stored) == 1 do
    bytes = bytes - call('HSTRLEN', stored, first)
    call('HDEL', stored, first)
    first = first + 1
  end
  call('HSET', room.key .. ':states', 'oldest', state)
  if number_field(room, 'checkpoint_seq') <= seq then
    call('HDEL', room.key .. ':states', 'latest')
    call('HSET', room.key, 'checkpoint_seq', seq)
  end
  call('HSET', room.key, 'archived_seq', seq, 'replay_bytes', bytes, 'first_replay', first)
  call('XTRIM', room.key .. ':journal', 'MINID', seq)
  return 1
end)

ops.replay = on_room(function(room, round)
  return {call('HGET', room.key .. ':replays', round) or nil}
end)

ops.settle = on_room(function(room, seq, id, due, archived)
  if seq ~= room.seq or id ~= room.id or (archived > 0 and number_field(room, 'archived_seq') < archived) then
    call('ZADD', room.due, now + GRACE, room.name)
    return 0
  end
  if due > 0 then call('ZADD', room.due, due, room.name) else call('ZREM', room.due, room.name) end
  return 1
end)

ops.visit = on_room(function(room, process, presence, lasts, announce, own)
  local key, others = room.key .. ':presence', {}
  local stored = call('HGETALL', key)
  for place = 1, #stored, 2 do
    local expires, value = string.match(stored[place + 1], '(%d+) (.*)')
    if tonumber(expires) <= now then
      call('HDEL', key, stored[place])
    elseif stored[place] ~= process then
      others[#others + 1] = value
    end
  end
  if presence == '' then call('HDEL', key, process) else call('HSET', key, process, (now + lasts) .. ' ' .. presence) end
  if announce then hint(room, own, {}) end
  return {room.seq, room.id, others}
end)

function ops.erase(bucket, room)
  local key = bucket .. 'room:' .. room
  call('UNLINK', key, key .. ':journal', key .. ':states', key .. ':replays', key .. ':presence')
  call('ZREM', bucket .. 'due', room)
  return 1
end

ops.outline = on_room(function(room, limit)
  local states, rounds = call('HMGET', room.key .. ':states', 'oldest', 'latest'), {}
  for place, round in ipairs(call('HKEYS', room.key .. ':replays')) do rounds[place] = tonumber(round) end
  local due = tonumber(call('ZSCORE', room.due, room.name) or 0)
  local archived, saved = number_field(room, 'archived_seq'), number_field(room, 'checkpoint_seq')
  return {{due, archived, states[1] or '', saved, states[2] or ''}, read(room, 0, limit), rounds, room.format}
end)

function ops.stage(bucket, room, entries, replays, afresh)
  local key = bucket .. 'room:' .. room
  if call('EXISTS', key) == 1 then return 0 end
  if afresh then call('UNLINK', key .. ':journal', key .. ':replays') end
  for _, entry in ipairs(entries) do
    local seq, id, previous, at, command = unpack(entry)
    if not holds({key = key}, seq, id) then
      call('XADD', key .. ':journal', seq .. '-0', 'id', id, 'previous', previous, 'at', at, 'command', command)
    end
  end
  for _, replay in ipairs(replays) do call('HSET', key .. ':replays', replay[1], replay[2]) end
  return 1
end

function ops.unveil(bucket, room, format, seq, id, at, due, archived_seq, oldest, checkpoint_seq, latest)
  local key = bucket .. 'room:' .. room
  if call('EXISTS', key) == 1 then return 0 end
  local bytes, first = 0, nil
  for _, round in ipairs(call('HKEYS', key .. ':replays')) do
    bytes, first = bytes + call('HSTRLEN', key .. ':replays', round), math.min(first or math.huge, tonumber(round))
  end
  if oldest ~= '' then call('HSET', key .. ':states', 'oldest', oldest) end
  if latest ~= '' then call('HSET', key .. ':states', 'latest', latest) end
  if due > 0 then call('ZADD', bucket .. 'due', due, room) end
  call('HSET', key, 'format', format, 'seq', seq, 'id', id, 'at', at, 'archived_seq', archived_seq,
    'checkpoint_seq', checkpoint_seq, 'replay_bytes', bytes, 'first_replay', first or 0)
  return 1
end

function ops.clock()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

function ops.claim_due(bucket, _, limit)
  local rooms = call('ZRANGE', bucket .. 'due', '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)
  for _, room in ipairs(rooms) do call('ZADD', bucket .. 'due', now + LEASE, room) end
  return rooms
end

-- A table is a hash from key to "order value", and a set of "order key" that Redis sorts as text.
local function table_keys(bucket, name)
  return bucket .. 'table:' .. name, bucket .. 'order:' .. name
end

local function row(rows, key)
  local stored = call('HGET', rows, key)
  if not stored then return nil end
  local space = string.find(stored, ' ', 1, true)
  return string.sub(stored, 1, space - 1), string.sub(stored, space + 1)
end

function ops.put(bucket, name, key, order, value, keep_old)
  local rows, sorted = table_keys(bucket, name)
  local old_order, old_value = row(rows, key)
  if old_order and keep_old then return {old_value} end
  if old_order then call('ZREM', sorted, old_order .. ' ' .. key) end
  call('HSET', rows, key, order .. ' ' .. value)
  call('ZADD', sorted, 0, order .. ' ' .. key)
  return {value}
end

function ops.swap(bucket, name, key, old_order, old_value, order, value)
  local found_order, found = row(table_keys(bucket, name), key)
  if found ~= value and (found ~= old_value or found_order ~= old_order) then return 0 end
  ops.put(bucket, name, key, order, value, false)
  return 1
end

function ops.get(bucket, name, key)
  local _, value = row(table_keys(bucket, name), key)
  return {value}
end

function ops.scan(bucket, name, after_order, after_key, limit)
  local rows, sorted = table_keys(bucket, name)
  local found, after = {}, '(' .. after_order .. ' ' .. after_key
  for place, member in ipairs(call('ZRANGE', sorted, after, '+', 'BYLEX', 'LIMIT', 0, limit)) do
    local key = string.match(member, ' (.*)')
    found[place] = {key, row(rows, key)}
  end
  return found
end

function ops.remove(bucket, name, key)
  local rows, sorted = table_keys(bucket, name)
  local order = row(rows, key)
  if not order then return 0 end
  call('ZREM', sorted, order .. ' ' .. key)
  return call('HDEL', rows, key)
end

function ops.change(bucket, name, edits)
  local all_old, all_new = true, true
  for _, edit in ipairs(edits) do
    local _, found = row(table_keys(bucket, name), edit[1])
    all_old, all_new = all_old and (found or '') == edit[2], all_new and (found or '') == edit[4]
  end
  if not all_old then return all_new and 1 or 0 end
  for _, edit in ipairs(edits) do
    if edit[4] == '' then ops.remove(bucket, name, edit[1]) else ops.put(bucket, name, edit[1], edit[3], edit[4]) end
  end
  return 1
end

function ops.drop(bucket, name)
  return call('UNLINK', table_keys(bucket, name))
end

local results = {}
for place, op in ipairs(batch) do results[place] = ops[op[1]](unpack(op, 2)) end
return cmsgpack.pack(results)
