-- Runs a batch of appends. Redis runs a script's whole text on each call, so these are kept apart from ops.lua.
-- ARGV[1] is as there. An op is {'append', bucket prefix, room, command, creates, format, only_after, id, own}.
local ROOM_FORMAT, GRACE, _, now, CHANNEL_SUFFIX, REPLICAS, batch = unpack(cmsgpack.unpack(ARGV[1]))
local call, try, format_text = redis.call, redis.pcall, string.format
-- Lua is slow at writing a number, so these are written once for the whole batch.
local now_text, grace_text = format_text('%d', now), format_text('%d', now + GRACE)

local channels = {}
for place, op in ipairs(batch) do channels[place] = op[2] .. 'room:' .. op[3] .. CHANNEL_SUFFIX end
-- An access list may forbid hints, which must not fail an append. With replicas, ../replicated.py sends them later.
local listeners = REPLICAS == 0 and try('PUBSUB', 'SHARDNUMSUB', unpack(channels)) or {}

-- `own` is how many of the listeners are the sender, which needs no hint.
local function append(place, bucket, room, command, creates, format, only_after, id, own)
  local key = bucket .. 'room:' .. room
  local stored_format, head_seq, head_id, head_at = unpack(call('HMGET', key, 'format', 'seq', 'id', 'at'))
  if not stored_format then
    if not creates then return '!gone' end
    stored_format, head_seq, head_id, head_at = 0, 0, '', 0
  end
  stored_format = tonumber(stored_format)
  if stored_format > ROOM_FORMAT then return '!newer' end
  if only_after ~= '' and only_after ~= head_id then return '!overtaken' end
  local seq, at = head_seq + 1, math.max(now, head_at)
  local seq_text, at_text = format_text('%d', seq), at == now and now_text or head_at
  -- First, because a script that fails is not undone, and this is the write that can.
  call('XADD', key .. ':journal', seq_text, 'id', id, 'previous', head_id, 'at', at_text, 'command', command)
  call('HSET', key, 'seq', seq_text, 'id', id, 'at', at_text)
  if format > stored_format then call('HSET', key, 'format', format) end
  call('ZADD', bucket .. 'due', grace_text, room)
  if (listeners[2 * place] or 0) > own then
    try('SPUBLISH', channels[place], cmsgpack.pack({seq, id, head_id, at, command}))
  end
  return {seq, id, head_id, at}
end

for place, op in ipairs(batch) do batch[place] = append(place, unpack(op, 2)) end
return cmsgpack.pack(batch)
