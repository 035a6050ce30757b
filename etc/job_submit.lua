-- Optional. Sends a job that must keep its windows on disk to nodes with enough TmpDisk, so that
-- it needs no requeue. Use it only where every node has TmpDisk set.
--
-- Install it beside slurm.conf and set JobSubmitPlugins=lua. If the site already has a
-- job_submit.lua, copy shmcheck_steer into it and call it from slurm_job_submit.

local function shmcheck_steer(job_desc)
  local environment = job_desc.spank_job_env or {}
  for index = 1, job_desc.spank_job_env_size do
    -- The plugin has worked out the number of MiB. Nine digits fit Slurm's 32-bit field.
    local digits = (environment[index] or ""):match("^SHMCHECK_TMP_DISK=(%d+)$")
    local needed = digits and #digits <= 9 and tonumber(digits)
    local asked = job_desc.pn_min_tmp_disk
    if needed and (asked == nil or asked == slurm.NO_VAL or asked < needed) then
      job_desc.pn_min_tmp_disk = needed
    end
  end
end

function slurm_job_submit(job_desc, part_list, submit_uid)
  shmcheck_steer(job_desc)
  return slurm.SUCCESS
end

function slurm_job_modify(job_desc, job_rec, part_list, modify_uid)
  return slurm.SUCCESS
end
