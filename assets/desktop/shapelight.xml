<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Claiming *.toml would take every TOML file away from the text editor. -->
  <mime-type type="application/x-shapelight-scene">
    <comment>Shapelight scene</comment>
    <comment xml:lang="zh_CN">Shapelight 场景</comment>
    <sub-class-of type="application/toml"/>
    <icon name="shapelight"/>
    <glob pattern="*.scene.toml"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <comment xml:lang="zh_CN">PLY 三维模型</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX 3D model</comment>
    <comment xml:lang="zh_CN">FBX 三维模型</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
</mime-info>
